"""Models fill in every argument. For an optional one, a null or an empty string means "not given"."""

from typing import Any

from mcp.server import MCPServer


def _is_blank(value: object) -> bool:
    return value is None or (isinstance(value, str) and not value.strip())


class LenientServer(MCPServer):
    async def call_tool(self, name: str, arguments: dict[str, Any], context: Any = None) -> Any:
        schema = next((tool.input_schema for tool in await self.list_tools() if tool.name == name), {})
        required = schema.get("required", ())
        given = {
            key: [item for item in value if not _is_blank(item)] if isinstance(value, list) else value
            for key, value in arguments.items()
            if key not in required and not _is_blank(value)
        }
        return await super().call_tool(
            name, given | {k: arguments[k] for k in required if k in arguments}, context
        )
