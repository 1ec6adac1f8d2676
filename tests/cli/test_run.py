import pytest


@pytest.mark.parametrize("verb", ["run", "plan"])
@pytest.mark.parametrize("option", [["--config", "study=demo"], ["--configfile", "my.yaml"]])
def test_a_target_after_the_config_is_explained(refusal, verb, option):
    assert "'corpora' is neither KEY=VALUE nor a config file" in refusal(verb, *option, "corpora")
