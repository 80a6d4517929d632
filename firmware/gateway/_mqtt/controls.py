"""Describe a device's actions to Home Assistant, as buttons, switches, numbers and selects."""

from .discovery import announce_entity, expression_for, shared_options

if False:
    from .._device.job import Job
    from .publisher import Publisher


def announce(publisher: "Publisher", job: "Job") -> None:
    assert job.actions is not None
    shared = shared_options(publisher, job, job.entities()[0])
    state_topic = shared.pop("state_topic")
    for action in job.parts[job.actions]:
        if action["control"]:
            entity = job.parts[action["steps"] + 1]  # as ../_config/controls.py made it
            entity.update(shared)
            entity["command_topic"] = "%s%s/set/%s" % (
                publisher.root.decode(),
                job.name,
                action["name"],
            )
            if "state" in entity:
                state = "{%% set state = %s %%}" % expression_for(entity.pop("state"))
                entity["value_template"] = state + entity["value_template"]
                entity["state_topic"] = state_topic
            announce_entity(publisher, action["control"], (job.name, "set", action["name"]), entity)
