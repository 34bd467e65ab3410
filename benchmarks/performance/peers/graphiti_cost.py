"""The calls and prompt tokens of `add_episode`, with each batch of messages as one episode.

As in `benchmarks.model_cost`, the model finds one fact in each message: its speaker likes its
longest word. It dates every fact, and finds no duplicate and no contradiction.
"""

from datetime import datetime

import tiktoken
from graphiti_core.edges import EntityEdge

from benchmarks.performance.peers import common
from benchmarks.performance.peers.graphiti_setup import GROUP, opened


def answers(batch):
    liked = [(one["speaker"], max(one["text"].split(), key=len), one["at"]) for one in batch]
    names = dict.fromkeys(name for who, what, _ in liked for name in (who, what))
    return {
        "extracted_entities": [{"name": name, "entity_type_id": 0} for name in names],
        "edges": [
            {
                "source_entity_name": who,
                "target_entity_name": what,
                "relation_type": "LIKES",
                "fact": f"{who} likes {what}",
                "valid_at": at,
            }
            for who, what, at in liked
        ],
    }


def cost(running, batches):
    graphiti, model = running.graphiti, running.graphiti.llm_client
    for number, batch in enumerate(batches):
        model.answers = answers(batch)
        body = "\n".join(f"{one['speaker']}: {one['text']}" for one in batch)
        at = datetime.fromisoformat(batch[0]["at"])
        running.wait(graphiti.add_episode(f"episode {number}", body, "chat", at, group_id=GROUP))
    encode = tiktoken.get_encoding("o200k_base").encode_ordinary
    return {
        "calls": len(model.prompts),
        "prompt_tokens": sum(len(encode(prompt)) for prompt in model.prompts),
        "facts": len(running.wait(EntityEdge.get_by_group_ids(graphiti.driver, [GROUP]))),
    }


def measure(task):
    model = common.MiniLM(task)
    for number, (name, batches) in enumerate(task["batches"].items()):
        with opened(f"{task['folder']}/graph-{number}.db", model) as running:
            yield name, cost(running, batches)


if __name__ == "__main__":
    common.run(measure)
