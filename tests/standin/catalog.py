"""The bundled catalog, read as plain data."""

import json
from pathlib import Path

MODELS = json.loads((Path(__file__).parents[2] / "spicy_lsp/catalog/bundled.json").read_bytes())["models"]
SCHEMAS = {model["id"]: model["schema"] for model in MODELS if model["modality"] == "text"}
MEDIA = {model["id"] for model in MODELS} - SCHEMAS.keys()
