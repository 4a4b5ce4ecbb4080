from tests.support.api import fact


def test_commands_work_in_a_users_layer_and_pin_a_key_to_one(cli, api):
    api.within(user="nora").claim(fact("home", "Nora lives in Porto"))
    assert "Porto" in cli.json("slice", "--user", "nora", "--thread", "one")["text"]
    assert cli.json("slice", "--user", "omar")["text"] == ""
    cli.json("retract", "home")
    assert api.within(user="nora").truth("home") == "RETRACTED"
    assert cli.json("keys", "create", "nora's phone", "--user", "nora")["user"] == "nora"
