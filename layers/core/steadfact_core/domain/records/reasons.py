"""Why a statement or a version ended as it did. The ledger stores the code; people read the sentence."""

NEVER_STORE = "never_store"

_SENTENCES = {
    "new": "It is lasting and contradicts nothing.",
    "repeats": "It says again what is already remembered.",
    "changes": "It says that what was remembered has changed.",
    "explicit": "It was set explicitly.",
    "replaced": "A later statement replaced it.",
    "late": "It was said before the current version, so it takes its place in history.",
    "contradicts": "It may contradict the active version, and nothing clearly says that things have changed.",
    "doubtful": "It is not clear that it is meant to last.",
    "confirmed": "A later, clear statement confirmed it.",
    "overruled": "A later, clear statement settled the matter otherwise.",
    "accepted": "It was accepted in review.",
    "rejected": "It was rejected in review.",
    "policy": "It does not meet the project's admission policy.",
    "policy_unsure": "It is not clear that it meets the project's admission policy.",
    NEVER_STORE: "It may be of a category that the project's policy says never to store.",
    "may_be_stored": "It is of no category that the project's policy says never to store.",
    "not_lasting": "It is not a lasting preference or fact.",
    "once": "It is an instruction for one task or one period.",
    "scope_ended": "The piece of work that it was for has ended.",
    "discussion": "It asks, weighs or supposes, and decides nothing.",
    "passing": "It is a greeting, a reaction, an ordinary request or a passing state.",
    "for_listener": "It was said to another person, and is about them or advice for them.",
    "not_own": "It is quoted, pasted or played, not the user's own words.",
    "markup": "It is code, data or a marked quotation.",
    "quoted": "It is quoted or pasted, not the user's own words.",
    "played": "It is said in character.",
    "supposed": "It is a supposition, an example or a joke.",
    "passed_over": "The reader found no statement in it.",
    "kept_apart": "In review it was made a memory of its own.",
    "no_target": "It corrects no memory that could be found, and states nothing lasting.",
    "forget": "It asks to forget what it names.",
    "forget_unsure": "It is no plain command with a sure object, so nothing went. POST /forget can delete a candidate.",
    "forget_queued": "It names no stored memory clearly, and applies to the messages that were still waiting.",
    "deleted": "It repeats something that has since been deleted.",
}


def explain(reason: str) -> str:
    """An imported reason is a sentence already."""
    return _SENTENCES.get(reason, reason)
