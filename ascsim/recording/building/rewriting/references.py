"""Avoids a crash of g++ 12, on a template's own `static constexpr` object as the argument of a reference parameter.

The 950's kernels do that with `CastTrait`s and with the calls' configurations.
"""

from __future__ import annotations

from ascsim.recording.building.tokens import Tokens


def pass_configurations_by_address(tokens: Tokens) -> None:
    """Writes `Cast<half, float, *&trait>` for `Cast<half, float, trait>`, which means the same."""
    names = {
        tokens[at + 1]
        for at, word in enumerate(tokens.words)
        if word.endswith(("Trait", "Config"))
        and tokens[at + 2] in ("=", "{")
        and {"static", "constexpr"} <= set(tokens.words[tokens.statement_start(at) : at])
    }
    for at in tokens.where(*filter(str.isidentifier, names)):
        if tokens[at - 1] in (",", "<") and tokens[at + 1] == ">" and tokens[at + 2] == "(":
            tokens.out[at] = f"*&{tokens.out[at]}"
