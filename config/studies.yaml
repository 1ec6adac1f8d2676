studies:
  demo:
    corpora: [demo]
    models: [minilm]
    augmentations: [none, demo-descriptions, mure, demo-structures]
    seeds: [907, 908, 909]
    settings: {epochs: 2, learning_rate: 1.5e-4, batch_size: 16}
    threads: 1 # so short a training is largely its start, which takes one core

  laptop:
    corpora: [bc5cdr, chemprot, ddi]
    models: [minilm]
    methods: [one-pass] # ahead of `markers` on all three validation splits
    seeds: [907, 908, 909]

  # Does a graph help, or only the test answers that it holds?
  leakage:
    corpora: [bc5cdr]
    models: [minilm]
    methods: [one-pass]
    augmentations: [none, mure, mure-full-graph, mure-shuffled]
    seeds: [907, 908, 909]

  # Sänger & Leser, whole.
  paper:
    corpora: [bc5cdr, chemdisgene, chemprot, cpi, ddi]
    models: [pubmedbert, roberta-large-pm, biolinkbert-large]
    augmentations:
      - none
      - head-description
      - tail-description
      - descriptions
      - mure
      - rotate
      - mure-full-graph
      - rotate-full-graph
      - literature
      - fingerprints
      - chemberta
      - molbert
    seeds: [907, 908, 909]
    search: {finalists: 3}
    augment: [best, pubmedbert]
    training_sizes:
      documents: [25, 50, 75, 100, 125, 150, 175, 200]
      seeds: [907, 908, 909, 910, 911, 912]
    settings:
      epochs: 12
      learning_rate: [5.0e-6, 3.0e-5, 5.0e-5]
      max_length: &lengths [256, 384, 512]
      batch_size: [8, 16, 32]
      context: [0, 1]
      prompt: [false, true]
      inferred: true
      vector_size: [500, 1000, 1500, 2000]
      fingerprint: [atom-pair, morgan, rdk, all]
      branch_learning_rate: &rates [1.0e-3, 1.0e-4, 5.0e-4]
      molecule_learning_rate: *rates
    overrides:
      - &head {augmentation: head-description, settings: {max_length: *lengths}}
      - &tail {augmentation: tail-description, settings: {max_length: *lengths}}
      - &both {augmentation: descriptions, settings: {max_length: *lengths}}
      - &fingerprints {augmentation: fingerprints, settings: {branch_learning_rate: 5.0e-4}}

  # The same, with the winners of their Table AT.6 in place of the base search.
  paper-best:
    extends: paper
    overrides:
      - {model: pubmedbert, corpus: bc5cdr, settings: {learning_rate: 3.0e-5, batch_size: 32, max_length: 256, context: 1, prompt: false}}
      - {model: pubmedbert, corpus: chemdisgene, settings: {learning_rate: 5.0e-5, batch_size: 32, max_length: 384, context: 0, prompt: false}}
      - {model: pubmedbert, corpus: chemprot, settings: {learning_rate: 5.0e-5, batch_size: 32, max_length: 384, context: 1, prompt: false}}
      - {model: pubmedbert, corpus: cpi, settings: {learning_rate: 5.0e-5, batch_size: 16, max_length: 256, context: 0, prompt: false}}
      - {model: pubmedbert, corpus: ddi, settings: {learning_rate: 5.0e-5, batch_size: 32, max_length: 256, context: 1, prompt: false}}
      - {model: roberta-large-pm, corpus: bc5cdr, settings: {learning_rate: 5.0e-6, batch_size: 32, max_length: 512, context: 1, prompt: true}}
      - {model: roberta-large-pm, corpus: chemdisgene, settings: {learning_rate: 3.0e-5, batch_size: 32, max_length: 384, context: 1, prompt: false}}
      - {model: roberta-large-pm, corpus: chemprot, settings: {learning_rate: 3.0e-5, batch_size: 32, max_length: 256, context: 1, prompt: false}}
      - {model: roberta-large-pm, corpus: cpi, settings: {learning_rate: 3.0e-5, batch_size: 16, max_length: 256, context: 0, prompt: true}}
      - {model: roberta-large-pm, corpus: ddi, settings: {learning_rate: 3.0e-5, batch_size: 32, max_length: 384, context: 1, prompt: false}}
      - {model: biolinkbert-large, corpus: bc5cdr, settings: {learning_rate: 3.0e-5, batch_size: 16, max_length: 384, context: 1, prompt: true}}
      - {model: biolinkbert-large, corpus: chemdisgene, settings: {learning_rate: 5.0e-6, batch_size: 16, max_length: 384, context: 1, prompt: false}}
      - {model: biolinkbert-large, corpus: chemprot, settings: {learning_rate: 5.0e-5, batch_size: 32, max_length: 256, context: 1, prompt: true}}
      - {model: biolinkbert-large, corpus: cpi, settings: {learning_rate: 5.0e-5, batch_size: 16, max_length: 256, context: 0, prompt: true}}
      - {model: biolinkbert-large, corpus: ddi, settings: {learning_rate: 3.0e-5, batch_size: 32, max_length: 384, context: 0, prompt: false}}
      - *head
      - *tail
      - *both
      - *fingerprints

  # Liu et al., whole.
  replacement:
    corpora: [bc5cdr, ppim, ddi-filtered, chemprot]
    models: [scibert, bert-base]
    methods: [replacement, addition]
    seeds: [907, 908, 909, 910, 911]
    search: {finalists: 1}
    retrain: true
    settings: {epochs: 3, learning_rate: [1.0e-5, 2.0e-5, 3.0e-5, 5.0e-5]}
    overrides:
      - {corpus: bc5cdr, settings: &abstracts {max_length: 512, batch_size: 6, mask_others: true}}
      - {corpus: ppim, settings: *abstracts}
      - {corpus: ddi-filtered, settings: {max_length: 150, batch_size: 32}}
      - {corpus: chemprot, settings: {max_length: 200, batch_size: 23}}
    ablations:
      without-preprocessing:
        <<: &main {corpus: bc5cdr, model: scibert, method: replacement}
        settings: {whole_document: true}
      without-pretraining:
        <<: *main
        settings: {pretrained: false}
