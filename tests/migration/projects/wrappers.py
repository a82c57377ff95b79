"""LangChain, litellm and instructor."""

from tests.migration.project import Project

PROJECTS = [
    Project(
        "langchain-chain",
        """
        from langchain_core.prompts import ChatPromptTemplate
        from langchain_openai import ChatOpenAI

        llm = ChatOpenAI(model="gpt-4o", temperature=0)
        chain = ChatPromptTemplate.from_template("Define {word}") | llm
        print(chain.invoke({"word": "pepper"}).content)
        """,
        models="xai/grok-4.7/chat",
        flags="--model xai/grok-4.7/chat",
        sends={"temperature": 0},
    ),
    Project(
        "langchain-old-names",
        """
        import os

        from langchain_openai import ChatOpenAI

        llm = ChatOpenAI(
            model_name="z-ai/glm-5.3",
            openai_api_base="https://openrouter.ai/api/v1",
            openai_api_key=os.getenv("OPENROUTER_API_KEY"),
            extra_body={"provider": {"sort": "price"}},
        )
        for chunk in llm.stream("Hi"):
            print(chunk.content, end="")
        """,
        models="zai/glm-5.3/chat",
    ),
    Project(
        "langchain-default-model-and-embeddings",
        """
        from langchain_openai import ChatOpenAI, OpenAIEmbeddings

        print(OpenAIEmbeddings(check_embedding_ctx_length=False).embed_query("Hi"))
        print(ChatOpenAI().invoke("Hi").content)
        """,
        models="google/gemini-2.5-flash/chat",
        flags="--model google/gemini-2.5-flash/chat",
    ),
    Project(
        "langchain-structured",
        """
        from langchain_openai import ChatOpenAI
        from pydantic import BaseModel


        class Place(BaseModel):
            city: str


        print(ChatOpenAI(model="gpt-4o-mini").with_structured_output(Place).invoke("Where is the Louvre?"))
        """,
        models="google/gemini-2.5-flash/chat",
        flags="--model google/gemini-2.5-flash/chat",
    ),
    Project(
        "litellm-openrouter",
        """
        from litellm import completion

        reply = completion(model="openrouter/x-ai/grok-4.7", messages=[{"role": "user", "content": "Hi"}])
        print(reply.choices[0].message.content)
        """,
        models="xai/grok-4.7/chat",
        slow=True,
    ),
    Project(
        "litellm-with-embeddings",
        """
        import litellm

        MODEL = "gpt-4o"

        print(litellm.embedding(model="text-embedding-3-small", input=["Hi"]).data[0]["embedding"])
        for chunk in litellm.completion(model=MODEL, messages=[{"role": "user", "content": "Hi"}], stream=True):
            print(chunk.choices[0].delta.content or "", end="")
        """,
        models="deepseek/v4-pro/chat",
        flags="--model deepseek/v4-pro/chat",
        slow=True,
    ),
    Project(
        "instructor",
        """
        import instructor
        from openai import OpenAI
        from pydantic import BaseModel


        class Place(BaseModel):
            city: str


        client = instructor.from_openai(OpenAI())
        print(
            client.chat.completions.create(
                model="gpt-4o",
                response_model=Place,
                messages=[{"role": "user", "content": "Hi"}],
            )
        )
        """,
        models="xai/grok-4.7/chat",
        flags="--model xai/grok-4.7/chat",
        slow=True,
    ),
]
