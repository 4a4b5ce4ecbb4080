"""Word lists of general English. Verbs are listed in their base form unless a list says otherwise."""


def vocabulary(text: str) -> frozenset[str]:
    return frozenset(text.split())


ARTICLES = vocabulary("a an the")
DETERMINERS = ARTICLES | vocabulary("this that these those its their his her our your my 's")
PRONOUNS = vocabulary("i me you he him she her it we us they them there here one")
COPULAS = vocabulary("am is are was were be been being")
MODALS = vocabulary("can could may might must shall should will would")
AUXILIARIES = COPULAS | MODALS | vocabulary("has have had do does did")
NEGATORS = vocabulary("not no never none nothing nobody neither nor")
QUANTIFIERS = vocabulary("all every each some several many few most any only both")
RELATIVES = vocabulary("that which who whom whose where")
QUESTION_WORDS = vocabulary("what which who whom whose where when why how")
CONJUNCTIONS = vocabulary("and or but so if unless when while because although though whether than then")
PREPOSITIONS = vocabulary(
    """about above across after against among around as at before behind below between by during for from
    in inside into near of on onto outside over per since through to toward towards under until upon via
    with within without"""
)
FUNCTION_WORDS = (
    DETERMINERS | PRONOUNS | AUXILIARIES | NEGATORS | RELATIVES | QUESTION_WORDS | CONJUNCTIONS | PREPOSITIONS
)

OPPOSITES = [
    (left, right)
    for pair in [
        "always/never",
        "required/optional",
        "synchronous/asynchronous",
        "single/multiple",
        "direct/indirect",
        "before/after",
        "internal/external",
        "stateless/stateful",
        "mutable/immutable",
        "enabled/disabled",
        "open/resolved",
        "unresolved/resolved",
        "untested/tested",
        "untested/completed",
        "unknown/determined",
        "contradicts/confirmed",
    ]
    for left, right in [pair.split("/")]
]

# These say that a statement is about the present, which is assumed anyway.
PRESENT_MARKERS = vocabulary("now currently current presently still just recently already actually anymore")
ADVERBS = PRESENT_MARKERS | vocabulary("also always often sometimes ever even never not only")

# Lower-case words that may stand inside a name, as in "Bank of England" and "Ludwig van Beethoven".
NAME_JOINERS = vocabulary("of the de del della di da du van von der den la le al el bin y & 's")

VERBS = vocabulary(
    """accept access acquire add affect agree allow answer appear apply approve arrive ask assign assume
    attend avoid become begin believe belong block break bring build buy cache call cancel carry cause
    change charge check choose close come commit compile complete connect consist consume contain continue
    convert copy cost count cover crash create decide decrease default define delete deliver deny depend
    deploy describe develop die disable dislike do download drink drive drop earn eat email emit employ
    enable encrypt end enforce enjoy ensure equal exceed execute exist expect expire export expose fail
    fall feel fetch find finish fix follow forget forward generate get give go grant grow handle happen
    hate have head hear help hold hope host ignore implement import improve include increase install
    intend invoke join keep kick know lack last launch lead leak learn leave let lie like limit list
    listen live load lock log look lose love maintain make manage map match mean measure meet merge
    migrate miss move need occur offer open operate own parse pass pay perform pin plan play point prefer
    preserve prevent print process produce provide publish pull push put raise reach read receive record
    reduce refuse reject release rely remain remember remove rename replace reply report request require
    reset reside resolve respect respond restart restore retain retry return reveal review rise rotate
    route run save say scale see seem sell send serve set share ship show sign sit skip speak spend stand
    start stay stop store study succeed support switch sync take talk target teach tell test think throw
    track trigger trust try turn update upgrade upload use validate verify visit wait want watch wear
    weigh win work write"""
)

_IRREGULAR = """
    become became, begin began begun, break broke broken, bring brought, build built, buy bought, choose
    chose chosen, come came, drink drank, drive drove driven, eat ate eaten, fall fell fallen, feel felt,
    find found, forget forgot forgotten, get got, give gave given, go went gone, grow grew grown, hear
    heard, hold held, keep kept, know knew known, lead led, leave left, lose lost, make made, mean meant,
    meet met, pay paid, rise rose risen, run ran, say said, see saw seen, sell sold, send sent, sit sat,
    speak spoke spoken, spend spent, stand stood, take took taken, teach taught, tell told, think thought,
    throw threw thrown, wear wore worn, win won, write wrote written, born born"""
IRREGULAR_PAST = {form: forms.split()[0] for forms in _IRREGULAR.split(",") for form in forms.split()[1:]}

# Short forms that never mean anything else.
ALIASES = {
    "app": "application",
    "apps": "applications",
    "config": "configuration",
    "db": "database",
    "docs": "documentation",
    "env": "environment",
    "golang": "go",
    "hq": "headquarters",
    "js": "javascript",
    "k8s": "kubernetes",
    "max": "maximum",
    "mongo": "mongodb",
    "postgres": "postgresql",
    "prod": "production",
    "repo": "repository",
}
