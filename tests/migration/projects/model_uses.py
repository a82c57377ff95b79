"""Programs that do more with a model's ID than to send it."""

from tests.migration.project import Project

PROJECTS = [
    Project(
        "option-with-choices",
        """
        import argparse

        from openai import OpenAI

        parser = argparse.ArgumentParser()
        parser.add_argument("--model", default="gpt-4o", choices=["gpt-4o", "gpt-4o-mini", "grok-4.3"])
        args = parser.parse_args()
        print(
            OpenAI().chat.completions.create(model=args.model, messages=[{"role": "user", "content": "Hi"}]).id
        )
        """,
        models="xai/grok-4.7/chat",
        contains=('choices=["xai/grok-4.7/chat", "xai/grok-4.3/chat"]',),
        flags="--model xai/grok-4.7/chat",
    ),
    Project(
        "choices-in-a-constant",
        """
        import argparse

        from openai import OpenAI

        MODELS = ["gpt-4o", "gpt-4o-mini"]

        parser = argparse.ArgumentParser()
        parser.add_argument("--model", choices=MODELS, default=MODELS[1])
        model = parser.parse_args().model
        print(OpenAI().chat.completions.create(model=model, messages=[{"role": "user", "content": "Hi"}]).id)
        """,
        models="xai/grok-4.7/chat",
        lacks=("gpt-4o",),
        flags="--model xai/grok-4.7/chat",
    ),
    Project(
        "results-by-model",
        """
        import os

        from openai import OpenAI

        client = OpenAI(base_url="https://openrouter.ai/api/v1", api_key=os.environ["OPENROUTER_API_KEY"])
        results = {}
        for model in ("x-ai/grok-4.7", "z-ai/glm-5.3"):
            results[model] = client.chat.completions.create(
                model=model, messages=[{"role": "user", "content": "Hi"}]
            ).id
            with open(model.replace("/", "_") + ".txt", "w") as file:
                file.write(results[model])
        print(len(results))
        """,
        models="xai/grok-4.7/chat zai/glm-5.3/chat",
    ),
    Project(
        "models-compared-with-each-other",
        """
        import os

        from openai import OpenAI

        client = OpenAI(base_url="https://openrouter.ai/api/v1", api_key=os.environ["OPENROUTER_API_KEY"])
        PRIMARY = "x-ai/grok-4.7"


        def ask(model):
            print(
                model == PRIMARY,
                client.chat.completions.create(model=model, messages=[{"role": "user", "content": "Hi"}]).id,
            )


        ask(PRIMARY)
        ask("z-ai/glm-5.3")
        """,
        models="xai/grok-4.7/chat zai/glm-5.3/chat",
        flags="--model xai/grok-4.7/chat",
    ),
]

REFUSED = [
    Project(
        "model-in-a-file-name",
        """
        from openai import OpenAI

        MODEL = "gpt-4o"
        with open(f"answers-{MODEL}.txt", "w") as file:
            print(
                file.write(
                    OpenAI()
                    .chat.completions.create(model=MODEL, messages=[{"role": "user", "content": "Hi"}])
                    .id
                )
            )
        """,
        mentions=("name of a file",),
        flags="--model xai/grok-4.7/chat",
    ),
    Project(
        "model-that-searches",
        """
        import os

        from openai import OpenAI

        client = OpenAI(base_url="https://openrouter.ai/api/v1", api_key=os.environ["OPENROUTER_API_KEY"])
        print(
            client.chat.completions.create(
                model="x-ai/grok-4.7:online", messages=[{"role": "user", "content": "Hi"}]
            ).id
        )
        """,
        mentions=("--map x-ai/grok-4.7:online=",),
        flags="--model xai/grok-4.7/chat",
    ),
    Project(
        "langchain-counts-tokens",
        """
        from langchain_openai import ChatOpenAI

        llm = ChatOpenAI(model="gpt-4o")


        def size(messages):
            return llm.get_num_tokens_from_messages(messages)


        print(llm.invoke("Hi").content)
        """,
        mentions=("raises on a SpicyAPI ID",),
        flags="--model xai/grok-4.7/chat",
    ),
]
