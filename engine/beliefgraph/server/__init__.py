"""The whole product in one process: its features, its schema and its ASGI application."""
