"""The stand-in for every other service. It takes any key and any field."""

from tests.standin.protocols import as_chat, protocol_of
from tests.standin.replies import TEXT, reply_to
from tests.standin.server import Reply, Request

# One object that reads as an embedding, image, transcript, moderation, file or token count.
ANYTHING = {
    "id": "object_1",
    "text": TEXT,
    "data": [{"index": 0, "embedding": [0.5, 0.25], "b64_json": "AAAA"}],
    "embeddings": [{"values": [0.5, 0.25]}],
    "results": [{"flagged": False}],
    "usage": {"prompt_tokens": 1, "total_tokens": 1},
}


def answer(request: Request) -> Reply:
    protocol = protocol_of(request.path)
    chat = as_chat(request) if protocol else request.body
    if chat.get("model", "").endswith("/chat"):
        return Reply({"error": {"message": "that is a model of SpicyAPI", "code": "model_not_found"}}, 404)
    # On OpenRouter's path the usage chunk has a choice, so that a loop can work there and break on SpicyAPI.
    openrouter = request.path.startswith("/api/v1")
    return Reply(reply_to(protocol, chat, always_a_choice=openrouter) if protocol else ANYTHING)
