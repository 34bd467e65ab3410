"""The predicates that every space starts with."""

from typing import Any

BUILTIN_PREDICATES: dict[str, dict[str, Any]] = {
    "lives_in": {"single": True, "aliases": ["resides_in", "lives_at"]},
    "works_at": {"single": True, "aliases": ["employed_by"], "inverses": ["employs"]},
    "job_title": {"single": True, "value": "text", "phrase": "has the job title"},
    "reports_to": {"single": True, "inverses": ["manages"]},
    "married_to": {"single": True, "symmetric": True, "phrase": "is married to"},
    "studies_at": {"single": True},
    "based_in": {"single": True, "aliases": ["headquartered_in"], "phrase": "is based in"},
    "led_by": {"single": True, "inverses": ["leads"], "phrase": "is led by"},
    "owned_by": {"single": True, "phrase": "is owned by"},
    "deploys_to": {"single": True, "aliases": ["deployed_to", "hosted_on"]},
    "status": {"single": True, "value": "text", "phrase": "has the status"},
    "owns": {},
    "has_pet": {"phrase": "has the pet"},
    "likes": {"opposite": "dislikes"},
    "dislikes": {"opposite": "likes"},
    "knows": {"symmetric": True},
    "member_of": {"phrase": "is a member of"},
    "works_on": {},
    "uses": {"inverses": ["used_by"]},
    "depends_on": {},
    "speaks": {},
    "allergic_to": {"phrase": "is allergic to"},
    "parent_of": {"inverses": ["child_of"], "phrase": "is a parent of"},
    "sibling_of": {"symmetric": True, "phrase": "is a sibling of"},
    "decided": {"value": "text"},
    "follow_up": {"value": "text", "phrase": "has the follow-up"},
    "visited": {"event": True},
    "attended": {"event": True},
}
