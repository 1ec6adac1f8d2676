# `paper` for paper_cost.py, with one model that can be had everywhere and the corpora on hand.
studies:
  grid:
    extends: paper
    corpora: &corpora [bc5cdr, chemdisgene, chemprot, cpi-draft, ddi]
    models: [bert-base]
    augment: [best]
  halving: {extends: grid, search: {halving: true}}
  # The same cells, seeds and training sizes, with the defaults of `one-pass` in place of any grid.
  one-pass:
    corpora: *corpora
    models: [bert-base]
    methods: [one-pass]
    augmentations: [none, head-description, tail-description, descriptions, mure, rotate, mure-full-graph, rotate-full-graph, literature, fingerprints, chemberta, molbert]
    augment: [best]
    training_sizes: {documents: [25, 50, 75, 100, 125, 150, 175, 200], seeds: [907, 908, 909, 910, 911, 912]}
