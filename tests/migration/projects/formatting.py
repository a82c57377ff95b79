"""Files whose layout and encoding must survive."""

from tests.migration.project import Project

PROJECTS = [
    Project(
        "tabs-and-single-quotes",
        """
        from openai import OpenAI

        def ask( question ):
        \tclient = OpenAI(
        \t\ttimeout = 20 ,  # seconds
        \t)
        \treturn client.chat.completions.create(
        \t\tmodel = 'gpt-4o' ,  # the best so far
        \t\tmessages = [ { 'role' : 'user' , 'content' : question } ]
        \t)

        print( ask( 'Hi' ).choices[0].message.content )
        """,
        models="xai/grok-4.7/chat",
        flags="--model xai/grok-4.7/chat",
        contains=("\t\tmodel = 'xai/grok-4.7/chat' ,  # the best so far", "\n\t\tapi_key", "def ask( question ):"),
        formatted=False,
    ),
    Project(
        "crlf",
        """
        #!/usr/bin/env python3
        from openai import OpenAI

        client = OpenAI(
            max_retries=1,
        )
        client.embeddings.create(model="text-embedding-3-small", input="Hi")
        reply = client.chat.completions.create(model="gpt-4o", messages=[{"role": "user", "content": "Hi"}])
        print(reply.choices[0].message.content)
        """,
        models="zai/glm-5.3/chat",
        flags="--model zai/glm-5.3/chat",
        formatted=False,
        newline="\r\n",
    ),
    Project(
        "byte-order-mark",
        """
        from openai import OpenAI

        question = "🌶 辛い?"; client = OpenAI()  # naïve
        print("→", client.chat.completions.create(messages=[{"role": "user", "content": question}], model="gpt-4o").id)
        """,
        models="deepseek/v4-pro/chat",
        flags="--model deepseek/v4-pro/chat",
        formatted=False,
        encoding="utf-8-sig",
    ),
    Project(
        "latin-1",
        """
        # -*- coding: latin-1 -*-
        # Café au lait
        from openai import OpenAI

        client = OpenAI()
        reply = client.chat.completions.create(messages=[{"role": "user", "content": "Où ça?"}], model="gpt-4o")
        print(reply.choices[0].message.content)
        """,
        models="google/gemini-2.5-flash/chat",
        flags="--model google/gemini-2.5-flash/chat",
        formatted=False,
        encoding="latin-1",
    ),
    Project(
        "comments-between-arguments",
        """
        import os

        from openai import OpenAI

        client = OpenAI(
            # One bill for every model
            base_url="https://openrouter.ai/api/v1",  # no slash at the end
            api_key=os.environ["OPENROUTER_API_KEY"],  # set by the deploy script
        )
        reply = client.chat.completions.create(
            model="x-ai/grok-4.7",
            messages=[{"role": "user", "content": "Hi"}],  # keep it short
            extra_body={"route": "fallback"},
            # The budget
            max_tokens=50,
        )
        print(reply.choices[0].message.content)
        """,
        models="xai/grok-4.7/chat",
    ),
]
