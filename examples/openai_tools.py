"""An OpenAI agent with a memory. It needs OPENAI_API_KEY, and OPENAI_BASE_URL for another host."""

import os
from tempfile import TemporaryDirectory

from openai import OpenAI

from hitherto import Hitherto
from hitherto.integrations.openai import FunctionTools

MODEL = os.environ.get("HITHERTO_MODEL", "gpt-5-mini")
MOST_STEPS = 10


def chat(client, tools, text):
    """A new conversation each time: only the memory carries over."""
    messages = [
        {"role": "system", "content": tools.instructions},
        {"role": "user", "content": text},
    ]
    for _ in range(MOST_STEPS):
        completion = client.chat.completions.create(
            model=MODEL, messages=messages, tools=tools.definitions()
        )
        message = completion.choices[0].message
        if not message.tool_calls:
            return message.content
        messages += [message, *map(tools.answer, message.tool_calls)]
    raise RuntimeError(f"The model gave no answer in {MOST_STEPS} steps.")


with TemporaryDirectory() as folder, Hitherto(folder) as db, OpenAI() as client:
    tools = FunctionTools(db.space("ana"))
    print(chat(client, tools, "I am Ana. Remember that I moved to Lisbon in March 2025."))
    print(chat(client, tools, "Where does Ana live?"))
