"""`Idempotency-Key` is set on the client, so every request carries the same key and later ones count as repeats.

Pass a new key with each call.

```python
client = OpenAI(
    base_url="https://api.spicyapi.ai/v1",
    api_key=key,
    default_headers={"Idempotency-Key": job_id},
)
client.chat.completions.create(
    model="deepseek/v4-pro/chat",
    messages=messages,
    max_tokens=1024,
)
```

Use instead:

```python
client.chat.completions.create(
    model="deepseek/v4-pro/chat",
    messages=messages,
    max_tokens=1024,
    extra_headers={"Idempotency-Key": job_id},
)
```
"""

from collections.abc import Iterator

from spicy_lsp.resolve.values import Dict
from spicy_lsp.rules.rule import Checked, Finding, Rule
from spicy_lsp.source import syntax


def check(checked: Checked) -> Iterator[Finding]:
    call = checked.request.call
    is_reused = call.client is not None and syntax.assigned_to(call.client.origin.node) is not None
    given = [alt for made in call.site.callee.calls[:1] for alt in made.alts(None, "default_headers", "headers")]
    given += call.arguments.alts(None, "default_headers")
    given += call.site.callee.assigned.alts("headers") if call.site.callee.assigned else []
    for headers in given if is_reused or call.library.name == "HTTP" else ():
        for name, entries in headers.value.entries.items() if isinstance(headers.value, Dict) else ():
            if str(name).lower() == "idempotency-key":
                message = (
                    "Every request of this client carries the same `Idempotency-Key`. Pass a new one with each call."
                )
                yield Finding(entries[0].key or entries[0].holder, message, guard=headers.guard | entries[0].guard)


RULE = Rule("shared-idempotency-key", "warning", check, __doc__)
