from tests.migration.projects import (
    formatting,
    indirection,
    native_sdks,
    openai_sdk,
    openrouter,
    raw_http,
    refused,
    shared,
    wrappers,
)

MOVED = [
    project
    for group in (openai_sdk, openrouter, indirection, shared, native_sdks, raw_http, wrappers, formatting)
    for project in group.PROJECTS
]
REFUSED = refused.PROJECTS
