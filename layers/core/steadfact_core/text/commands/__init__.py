"""Whether words are a plain command to forget, in English, Chinese, Spanish, French, German, Portuguese, Italian,
Japanese or Korean.

A deletion cannot be undone, so this is a rule and not a score. The less the object itself says that a memory is
meant, the more the words around it must: "Forget what you know about my car" needs nothing, "Forget my car" must not
go on to another plan, and "Forget the Honda" needs a "please" or a reason.
"""

from steadfact_core.text.commands.finding import Command, commands, is_drafting, tells_of_the_past

__all__ = ["Command", "commands", "is_drafting", "tells_of_the_past"]
