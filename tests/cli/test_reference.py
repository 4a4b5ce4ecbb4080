from scripts.generate_cli_docs import PAGE, page


def test_the_reference_is_fresh():
    assert PAGE.read_text(encoding="utf-8") == page(), "Run scripts/generate_cli_docs.py."


def test_the_reference_has_subcommands_and_their_options():
    (line,) = (line for line in page().splitlines() if line.startswith("- `keys create NAME "))
    assert (" --role " in line, "--json" in line, "Make a key" in line) == (True, False, True)
    assert "\n- `--json`: " in page()
