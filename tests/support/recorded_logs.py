"""A short transcript, recorded through the API: a test run that fails at length, an edit, and a pass."""

FAILURE = "collecting tests\n" * 60 + "FAILED tests/test_cart.py::test_subtotal\n1 failed, 3 passed"


def record_log(api, source, request="Fix the cart", **more):
    run = {"kind": "TOOL_RESULT", "tool": "Bash", "command": "pytest", "cwd": "/app"}
    events = [
        {"kind": "USER_MESSAGE", "text": request},
        run | {"text": FAILURE, "exitCode": 1},
        {"kind": "TOOL_RESULT", "tool": "Edit", "paths": ["src/cart.py"], "cwd": "/app", "status": "OK"},
        run | {"text": "4 passed", "exitCode": 0},
    ]
    keyed = [event | {"key": f"{source}-{n}"} for n, event in enumerate(events)]
    return api.call("recordEvents", "transcript { id }", events=keyed, source=source, **more)["transcript"][
        "id"
    ]
