"""Adding messages, and extracting what they say."""

from collections.abc import Mapping, Sequence
from typing import Any

from hitherto.space.base import SpaceBase, operation
from hitherto.space.drafting.draft import Draft
from hitherto.space.drafting.messages import add_messages
from hitherto.space.extraction import Extracting
from hitherto.space.summary import summed
from hitherto.space.writes import validated_each
from hitherto.timeline.inputs import Id, Input, Message
from hitherto.timeline.results import Commit
from hitherto.timeline.validation import validated

DEFAULT_CONVERSATION = "default"


class _Conversation(Input):
    conversation: Id


class Conversing(SpaceBase):
    @operation("writer")
    def add_messages(
        self,
        messages: Sequence[Message | Mapping[str, Any]],
        conversation: str | None = None,
        *,
        reason: str | None = None,
        on_behalf_of: str | None = None,
    ) -> Commit:
        """Store messages, then extract their facts. A failing model loses no message."""
        given = {"conversation": DEFAULT_CONVERSATION if conversation is None else conversation}
        name = validated(_Conversation, given, "messages").conversation
        incoming = [
            (place, name, one) for place, one in validated_each(Message, messages, "message")
        ]
        extractor = self._deployment.extractor
        waiting: list[int] = []

        def fill(draft: Draft) -> None:
            waiting[:] = add_messages(draft, incoming, store_only=extractor is None)

        with self._writer(reason, on_behalf_of) as writer:
            commits = [writer.commit(fill)]
            if extractor and waiting:
                commits += Extracting(writer, extractor).run(waiting)
        return summed(commits).model_copy(update={"extractor": self._deployment.extractor_name})
