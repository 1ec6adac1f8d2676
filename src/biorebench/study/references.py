"""Checking that each name in a config stands for an entry that fits its place."""

from biorebench.instances.methods import METHODS
from biorebench.linking.kinds import BY_NAME, OWN_IDS
from biorebench.sources.entry import Content
from biorebench.study.grid import Grid
from biorebench.study.layout import SHARED_FOLDERS
from biorebench.study.schema import BEST, Config
from biorebench.validation import require_known


def check_references(config: Config) -> None:
    """Raises a ValueError that begins with the faulty entry."""
    require_known("study", config.study, config.studies)
    for section, check in (
        ("knowledge", _check_source),
        ("graphs", _check_graph),
        ("augmentations", _check_augmentation),
        ("corpora", _check_corpus),
        ("models", _check_model),
        ("studies", _check_study),
    ):
        for name in getattr(config, section):
            try:
                check(config, name)
            except ValueError as error:
                raise ValueError(f"{section}.{name}: {error}") from None


def _giving(config: Config, *contents: Content) -> list[str]:
    return [
        name for name, each in config.knowledge.items() if set(contents) & set(each.traits.gives)
    ]


def _check_source(config: Config, name: str) -> None:
    if name in (OWN_IDS, BY_NAME):
        raise ValueError("this is the name of a linking route. Rename the source")
    if config.knowledge[name].traits.needs_vocabulary:
        known = [
            each for each, entry in config.knowledge.items() if entry.format == "ctd-vocabulary"
        ]
        require_known("vocabulary", config.knowledge[name].vocabulary, known)


def _check_graph(config: Config, name: str) -> None:
    for source in (*config.graphs[name].knowledge, *(config.graphs[name].with_inferred or ())):
        require_known("source of edges", source, _giving(config, "edges"))


def _check_augmentation(config: Config, name: str) -> None:
    config.parts_of(name)
    _check_settings(config, config.augmentations[name].settings)
    if encoder := config.augmentations[name].encoder:
        require_known("model", encoder, config.models)


def _check_corpus(config: Config, name: str) -> None:
    corpus = config.corpora[name]
    _check_settings(config, corpus.settings)
    if corpus.tagger:
        taggers = [name for name, each in config.knowledge.items() if each.format == "pubtator3"]
        require_known("tagger", corpus.tagger, taggers)
    _check_settings(config, {"graph": [corpus.graph]})
    for routes in corpus.linking.values() if isinstance(corpus.linking, dict) else [corpus.linking]:
        for route in routes:
            require_known(
                "linking route", route, [OWN_IDS, BY_NAME, *_giving(config, "names", "links")]
            )


def _check_model(config: Config, name: str) -> None:
    _check_settings(config, config.models[name].settings)


def _check_settings(config: Config, settings: Grid) -> None:
    for graph in filter(None, settings.get("graph", ())):
        require_known("graph", graph, [*config.graphs, *_giving(config, "edges")])


def _check_study(config: Config, name: str) -> None:
    if name in SHARED_FOLDERS:
        raise ValueError(f"results/{name}/ is shared by all studies. Rename the study")
    study = config.studies[name]
    scoped = [*study.overrides, *study.ablations.values()]
    for kind, names, known in (
        ("corpus", [*study.corpora, *(each.corpus for each in scoped)], config.corpora),
        ("model", [*study.models, *(each.model for each in scoped)], config.models),
        ("method", [*study.methods, *(each.method for each in scoped)], METHODS),
    ):
        for each in filter(None, names):
            require_known(kind, each, known)
    for model in study.augment or ():
        if model not in (BEST, *study.models):
            raise ValueError(
                f"`augment` names '{model}', which is not among the study's `models`. "
                f"Give the study an `augment` of its own, such as [{BEST}]"
            )
    if BEST in study.models:
        raise ValueError(f"'{BEST}' stands for a corpus's best model. Rename the model")
    for model in study.models:
        if config.models[model].weights is None and not config.models[model].archive:
            raise ValueError(
                f"'{model}' reads molecules, not text. It is an augmentation's `encoder`"
            )
    for each in filter(
        None, [*study.augmentations, *(each.augmentation for each in study.overrides)]
    ):
        config.parts_of(each)
    for settings in (study.settings, *(each.settings for each in scoped)):
        _check_settings(config, settings)
