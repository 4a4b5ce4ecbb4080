"""When two addresses name one page."""

import re

_ADDRESS = re.compile(
    r"(?i)(?:https?://(?:www\.)?|www\.|(?=[a-z0-9-]+(?:\.[a-z0-9-]+)*\.[a-z]{2,}/))"
    r"(?P<host>[^\s/?#@]+)(?P<path>/[^\s?#]*)?(?:\?(?P<query>[^\s#]*))?(?:#(?P<fragment>\S*))?"
)
_TRACKING = re.compile(
    r"(?i)(?:utm|mtm|pk|hsa|oly)_\w+|(?:g|d|fb|ms|tt|tw|y)clid|msclkid|[gw]braid|mc_[ce]id|igshi?d?|_ga|_gl"
    r"|_hs(?:enc|mi)|mkt_tok|li_fat_id|srsltid|ref_src|s_cid|cmpid|ocid|ncid|gad_source|vero_id"
)


def page_at(source: str) -> str | None:
    """An address without its scheme, `www.`, fragment and tracking parameters. None for any other name."""
    found = _ADDRESS.fullmatch(source.strip())
    if found is None:
        return None
    kept = [
        p for p in (found["query"] or "").split("&") if p and not _TRACKING.fullmatch(p.partition("=")[0])
    ]
    # Such a fragment is an application's own address for a page.
    route = f"#{found['fragment']}" if (found["fragment"] or "").startswith(("/", "!")) else ""
    return f"{found['host'].lower()}{found['path'] or '/'}?{'&'.join(kept)}{route}"
