"""litellm, where the prefix of the model picks the provider and is not sent."""

import re
from collections.abc import Iterable

from spicy_lsp.catalog.models import CHAT_ID
from spicy_lsp.clients import bodies
from spicy_lsp.clients.openai import KEYWORDS
from spicy_lsp.clients.request import Call, Library, Service, Site
from spicy_lsp.resolve.values import Alt, Dict, Entry, is_none, only_constant, text_in

_FUNCTION = re.compile(r"\??litellm(?:\.main)?\.a?(completion|responses|embedding)(?:_with_retries)?")
_ENDPOINTS = {"completion": "chat/completions", "responses": "responses", "embedding": "embeddings"}
_PROVIDERS: dict[str, Service] = {
    "openai": "openai",
    "openrouter": "openrouter",
    "anthropic": "anthropic",
    "gemini": "google",
    "vertex_ai": "google",
}
_BARE: dict[str, Service] = {
    r"gpt-|chatgpt|o\d|ft:gpt|text-embedding": "openai",
    "claude": "anthropic",
    "gemini": "google",
}
# litellm has a hundred settings of its own, so only keywords known to be sent count as fields.
_SENT = (KEYWORDS["chat/completions"] | KEYWORDS["responses"]) - {"metadata", "user"}
_SENT |= {"top_k", "min_p", "top_a", "repetition_penalty", "provider", "transforms", "route", "models", "plugins"}


class LiteLlm(Library):
    name = "litellm"
    url_keywords = ("api_base", "base_url")
    key_variable = "OPENAI_API_KEY"

    def calls(self, site: Site) -> Iterable[Call]:
        found = _FUNCTION.fullmatch(site.callee.path)
        if found is None:
            return
        given = site.arguments
        body = bodies.keywords_of(given.keywords, given.keywords.entries.keys() - _SENT, is_none)
        body.entries |= {
            name: entries for i, name in enumerate(("model", "messages")) if (entries := given.entries(i, name))
        }
        for alt in body.alts("model"):
            if (text_in(alt.value) or "").startswith("openrouter/"):
                usage = Entry(alt.value.origin, None, [Alt(Dict(alt.value.origin, {}, is_open=True))], alt.guard)
                body.entries.setdefault("usage", []).append(usage)
        call = Call(self, site, _ENDPOINTS[found[1]], bodies.with_extra_body(body, site), given)
        call.urls = bodies.setting_of(site, [given], self.url_keywords) or bodies.module_setting(
            site, "litellm", "api_base"
        )
        call.keys = bodies.setting_of(site, [given], self.key_keywords) or bodies.module_setting(
            site, "litellm", "api_key"
        )
        if not call.urls and all(self.own_service(call, text_in(alt.value)) == "openai" for alt in body.alts("model")):
            call.urls = bodies.from_environment(("OPENAI_BASE_URL", "OPENAI_API_BASE"), given.origin, site.frame)
        yield call

    def _provider(self, call: Call) -> str | None:
        return text_in(only_constant(call.arguments.alts(None, "custom_llm_provider")))

    def sent_model(self, call: Call, written: str) -> str:
        provider = self._provider(call)
        return written.removeprefix(provider + "/") if provider else written.split("/", 1)[-1]

    def spell_model(self, call: Call, model_id: str) -> str:
        provider = self._provider(call)
        return (
            model_id if provider and not model_id.startswith(provider + "/") else f"{provider or 'openai'}/{model_id}"
        )

    def own_service(self, call: Call, model: str | None) -> Service:
        if model and CHAT_ID.fullmatch(model):
            return "spicyapi"
        prefix, slash, _ = (model or "").partition("/")
        if provider := self._provider(call) or (slash and "\0" not in prefix and prefix):
            return _PROVIDERS.get(provider, "other")
        known = (service for pattern, service in _BARE.items() if re.match(pattern, prefix))
        return next(known, "unknown" if not model or "\0" in prefix else "other")


LITELLM = LiteLlm()
