"""Claude keeps its memory files in a space. It needs ANTHROPIC_API_KEY."""

import os
from tempfile import TemporaryDirectory

from anthropic import Anthropic

from hitherto import Hitherto
from hitherto.integrations.anthropic import MemoryTool

MODEL = os.environ.get("ANTHROPIC_MODEL", "claude-sonnet-5-6")

with TemporaryDirectory() as folder, Hitherto(folder) as db, Anthropic() as client:
    space = db.space("ana")
    for text in ("Remember that I drink tea.", "I have switched to coffee."):
        client.beta.messages.tool_runner(
            model=MODEL,
            max_tokens=1024,
            max_iterations=10,
            messages=[{"role": "user", "content": text}],
            tools=[MemoryTool(space)],
        ).until_done()

    for version in space.notes(kind="memory_file", as_of="all"):
        print(f"commit {version.commit}, {version.key}: {version.text}")
