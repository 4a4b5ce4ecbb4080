from beliefgraph.base.inputs import Scope, WriteOptions
from beliefgraph.features.learning.calibrating import study
from beliefgraph.features.learning.commands.calibration import Calibrate
from beliefgraph.kernel.authority import OWNER
from tests.support.learning import act, calibrate, propose, verdict

PRIOR = "prior { outcomes { result frequency { count of } } beliefsTrue { count of } }"
REGIONS = f"regions {{ nodes {{ id typed change support exemplar {PRIOR} }} }}"
PLACEMENT = f"coverageStatus distance threshold support region {{ id }} {PRIOR}"
DISKS = [
    f"The {disk} disk on {host} is {share} percent full."
    for host, share in (
        ("the web server", 91),
        ("the mail server", 95),
        ("the database host", 88),
        ("node 7", 99),
    )
    for disk in ("data", "log", "root", "backup", "cache")
]
PARCELS = [
    f"The parcel for {name} was delivered to {city}."
    for name in ("Ana", "Ben", "Chloe", "Dev")
    for city in ("Lyon", "Leeds")
]
ANOTHER_DISK = "The data disk on the build server is 97 percent full."


def observe(api, content, selection="observation { id } beliefs { id }", **more):
    observation = {"content": content, "source": "monitor", "quality": "TOOL_RESULT", **more}
    return api.call("observe", selection, observation=observation)


def regions(api):
    return calibrate(api, REGIONS)["regions"]["nodes"]


def centroids(api):
    return len(
        api.cypher("MATCH (r:Region {namespace: $namespace}) WHERE r.centroid IS NOT NULL RETURN r.id")
    )


def test_regions_give_priors_hold_actions_when_overconfident_and_go_with_what_they_were_made_from(api):
    # A thread each, so that no time goes on linking them to one another.
    threads = [api.within(thread=f"t{n}") for n in range(len(DISKS))]
    for n, (thread, text) in enumerate(zip(threads, DISKS, strict=True)):
        (belief,) = observe(thread, text, source=f"monitor-{n}")["beliefs"]
        if n < 10:
            act(thread, "FAILURE" if n < 3 else "SUCCESS", belief["id"])
        thread.claim(verdict(belief["id"], n < 6))
    earlier = observe(api, "The log disk on node 9 is 93 percent full.")
    assert api.call("placement", PLACEMENT, text=ANOTHER_DISK)["coverageStatus"] == "UNCLASSIFIED"
    (disk,) = regions(api)
    assert (disk["change"], disk["support"], "disk" in disk["exemplar"]) == ("BORN", 21, True)
    assert disk["prior"]["outcomes"][0] == {"result": "SUCCESS", "frequency": {"count": 7, "of": 10}}
    assert disk["prior"]["beliefsTrue"] == {"count": 6, "of": 20}

    inside = observe(api, ANOTHER_DISK, f"beliefs {{ id }} placement {{ {PLACEMENT} }}")
    placed = inside["placement"]
    assert (placed["coverageStatus"], placed["region"]["id"], placed["prior"]) == (
        "IN_DISTRIBUTION",
        disk["id"],
        disk["prior"],
    )
    assert placed["distance"] <= placed["threshold"]
    outside = observe(api, "The choir sings on Thursdays.", f"beliefs {{ id }} placement {{ {PLACEMENT} }}")
    placed = outside["placement"]
    assert (placed["coverageStatus"], placed["region"], placed["prior"]) == (
        "OUT_OF_DISTRIBUTION",
        None,
        None,
    )
    verdicts = [propose(api, seen["beliefs"][0]["id"])["verdict"] for seen in (earlier, inside, outside)]
    assert verdicts == ["HOLD", "HOLD", "ALLOW"]
    assert [(region["id"], region["change"]) for region in regions(api)] == [(disk["id"], "KEPT")]

    api.call("eraseSource", source="monitor-19")
    assert centroids(api) == 0
    assert api.call("placement", PLACEMENT, text=ANOTHER_DISK)["coverageStatus"] == "UNCLASSIFIED"
    assert {region["change"] for region in regions(api)} == {"BORN", "DIED"}
    assert [region["change"] for region in regions(api)] == ["KEPT"]
    assert api.problems() == []


def test_a_region_is_as_secret_as_its_members_and_dies_without_them(api):
    parcels = [observe(api.within(thread=text), text, sensitivity="SECRET") for text in PARCELS]
    assert [region["prior"] for region in regions(api)] == [None]
    reader = api.as_role("READER", clearance="INTERNAL")
    assert reader.call("calibration", REGIONS)["regions"]["nodes"] == []
    assert reader.call("placement", PLACEMENT, text=PARCELS[0])["coverageStatus"] == "UNCLASSIFIED"
    assert api.call("placement", PLACEMENT, text=PARCELS[0])["coverageStatus"] == "IN_DISTRIBUTION"

    api.call("quarantineSource", source="monitor")
    assert [region["change"] for region in regions(api)] == ["DIED"]
    assert centroids(api) == 0

    # An erasure that lands while a refit is being computed.
    api.call("releaseSource", source="monitor")
    engine, scope = api.server.engine, Scope(namespace=api.namespace)
    findings = study(engine, engine.session(api.key).read(scope).snapshot)
    assert findings.regions[0].centroid
    api.within(thread=PARCELS[0]).call("erase", ids=[parcels[0]["observation"]["id"]])
    engine.writer.write(OWNER, scope, Calibrate(lessons=findings), WriteOptions())
    assert centroids(api) == 0


def test_typed_regions_get_priors(api):
    run = {"kind": "TOOL_RESULT", "tool": "Bash", "command": "pytest"}
    failed = run | {"status": "ERROR", "exitCode": 1, "text": "1 failed in 0.1s"}
    passed = run | {"status": "OK", "exitCode": 0, "text": "1 passed in 0.1s"}
    events = [event | {"key": f"call-{n}"} for n, event in enumerate([failed] * 4 + [passed] * 8)]
    api.within(thread="work").call("recordEvents", "added", events=events)
    (region,) = regions(api)
    assert (region["typed"], region["support"]) == ("VALIDATION", 12)
    assert [outcome["frequency"]["count"] for outcome in region["prior"]["outcomes"]] == [8, 4, 0]
    assert api.problems() == []
