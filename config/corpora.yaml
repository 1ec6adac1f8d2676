# `local` is a file's place below corpora/ in `local_data`; `member` is its place in the download.
corpora:
  demo:
    title: Demo
    format: pubtator
    files:
      train: resources/demo/train.txt
      validation: resources/demo/validation.txt
      test: resources/demo/test.txt
    pairs: [[Chemical, Disease]]
    sentence_distance: 0
    graph: demo
    licence: MIT
    citation: none
    note: model-written and model-labelled text about invented drugs; not a benchmark

  bc5cdr:
    title: BC5CDR
    format: pubtator
    files:
      train:
        url: &cdr https://github.com/JHnlp/BioCreative-V-CDR-Corpus/raw/master/CDR_Data.zip
        member: CDR_Data/CDR.Corpus.v010516/CDR_TrainingSet.PubTator.txt
        local: bc5cdr/CDR_TrainingSet.PubTator.txt
      validation:
        url: *cdr
        member: CDR_Data/CDR.Corpus.v010516/CDR_DevelopmentSet.PubTator.txt
        local: bc5cdr/CDR_DevelopmentSet.PubTator.txt
      test:
        url: *cdr
        member: CDR_Data/CDR.Corpus.v010516/CDR_TestSet.PubTator.txt
        local: bc5cdr/CDR_TestSet.PubTator.txt
    pairs: [[Chemical, Disease]]
    relations: [CID]
    sentence_distance: 2
    relation_words: chemical-disease
    licence: public domain (US Government work)
    citation: Li et al., Database 2016, doi:10.1093/database/baw068; Wei et al., BioCreative V, 2015

  chemprot:
    title: ChemProt
    format: biocreative-tsv
    files:
      train:
        url: &chemprot https://biocreative.bioinformatics.udel.edu/media/store/files/2017/ChemProt_Corpus.zip
        member: ChemProt_Corpus/chemprot_training.zip/chemprot_training
        local: chemprot/chemprot_training
      validation:
        url: *chemprot
        member: ChemProt_Corpus/chemprot_development.zip/chemprot_development
        local: chemprot/chemprot_development
      test:
        url: *chemprot
        member: ChemProt_Corpus/chemprot_test_gs.zip/chemprot_test_gs
        local: chemprot/chemprot_test_gs
    extra_splits:
      # The organisers' worked example. It repeats training documents, so it is only for scoring.
      sample:
        url: *chemprot
        member: ChemProt_Corpus/chemprot_sample.zip/chemprot_sample
        local: chemprot/chemprot_sample
    types: {CHEMICAL: Chemical, GENE-Y: Gene, GENE-N: Gene}
    pairs: [[Chemical, Gene]]
    relations: ["CPR:3", "CPR:4", "CPR:5", "CPR:6", "CPR:9"]
    relation_words: chemical-protein
    linking: pubtator
    licence: Public Domain Mark 1.0, according to BigBio
    citation: Krallinger et al., BioCreative VI track 5, 2017

  ddi: &ddi-entry
    title: DDI
    format: ddi-xml
    files:
      train:
        url: &ddi https://github.com/isegura/DDICorpus/raw/master/DDICorpus-2013.zip
        sha256: &ddi-sum 87fc63e32ebce20d9841c372e0c594ec72d60882ab5621550ca73c3eaf80ab60
        member: DDICorpus/Train
        local: ddi/DDICorpus-2013.zip/DDICorpus/Train
      test:
        # The test documents of the DrugNER task have no relations and are no part of this one.
        url: *ddi
        sha256: *ddi-sum
        member: DDICorpus/Test/Test for DDI Extraction task
        local: ddi/DDICorpus-2013.zip/DDICorpus/Test/Test for DDI Extraction task
    hold_out: {seed: 221, validation: 101, min_mentions: 2}
    relations: [advise, effect, int, mechanism]
    symmetric: true
    relation_words: drug-drug
    kinds: {drug: chemical, brand: chemical, group: chemical, drug_n: chemical}
    linking: names
    licence: CC BY-NC 4.0 (non-commercial)
    citation: >-
      Herrero-Zazo, Segura-Bedmar, Martínez and Declerck, J Biomed Inform 46(5), 2013;
      Segura-Bedmar et al., 2014

  ddi-filtered:
    <<: *ddi-entry
    title: DDI (filtered)
    candidate_filter: quan
    note: Quan et al.'s filter; the positives that it drops count as misses

  ppim: &ppim
    title: PPIm
    format: bioc-json
    files:
      train:
        <<: &ppim-zip
          url: https://github.com/ncbi-nlp/BC6PM/raw/master/PMtask_json.zip
          sha256: a5e23a65882c44dc422cb62ac6afd0bba0f9fa1144ea6f828233d72c5f0d31bc
        member: PMtask_Relations_TrainingSet.json
        local: ppim/PMtask_json.zip/PMtask_Relations_TrainingSet.json
      test:
        <<: *ppim-zip
        member: PMtask_Relations_TestSet.json
        local: ppim/PMtask_json.zip/PMtask_Relations_TestSet.json
    hold_out: {seed: 907, validation: 90}
    tagger: pubtator
    pairs: [[Gene, Gene]]
    labels: {PPI: PPIm} # four training relations are spelled so
    relations: [PPIm]
    relation_words: protein-protein
    licence: public domain (US Government work)
    citation: Islamaj Doğan et al., Database 2019, doi:10.1093/database/bay147

  ppim-gold:
    <<: *ppim
    title: PPIm (gold mentions)
    tagger: null
    show_baseline: true
    note: gold mentions give the answer away, so these are not comparable with published scores

  cpi:
    title: CPI
    <<: &cpi
      format: cpi-xml
      hold_out: {seed: 130, test: 300, validation: 300}
      pairs: [[compound, protein]]
      relation_words: chemical-protein
      linking: [pubchem-mesh, uniprot]
      licence: ISC
      citation: Döring et al., PLoS ONE 15(3):e0220925, 2020
    files:
      train:
        url: https://github.com/KerstenDoering/CPI-Pipeline/raw/master/data_sets/xml/CPI-DS.xml

  cpi-draft:
    <<: *cpi
    title: CPI (draft)
    files:
      train:
        url: https://github.com/AmmarQaseem/CPI-Pipeline-test/raw/3866883c54d7/scripts/generate_XML_files/DS3/DS3-original.xml
        sha256: 40b689011ce7f1196bcd9a5f11482788889519a9f8e2138c4e9aac543ab615ed
        local: cpi/DS3-original.xml
    note: a 2017 draft of CPI with other labels; these are not CPI scores

  chemdisgene:
    title: ChemDisGene
    format: pubtator
    files:
      train:
        - url: https://github.com/chanzuckerberg/ChemDisGene/raw/master/data/curated/abstracts.txt.gz
          sha256: d78a63689f9efb1bdaaf46afabcebc8b4b115a7215a4a94593678a76284363d1
        # One local file may hold the rows of both relation files.
        - url: https://github.com/chanzuckerberg/ChemDisGene/raw/master/data/curated/approved_relns_ctd_v1.tsv.gz
          sha256: f95163e8a10bbf2bc0b0effffc6a1944b731ae634c659c32b007b83d074f5f4f
          local: chemdisgene/approved_relns_all_v1.tsv.gz
        - url: https://github.com/chanzuckerberg/ChemDisGene/raw/master/data/curated/approved_relns_new_v1.tsv.gz
          sha256: 94af8118099aec8505cbf964e3ec6cb995d1b91e92083a5c14f663a54dab0505
          local: chemdisgene/approved_relns_all_v1.tsv.gz
    hold_out: {seed: 128, test: 123, validation: 80}
    pairs: [[Gene, Disease]]
    relations: ["gene_disease:marker/mechanism", "gene_disease:therapeutic"]
    sentence_distance: 2
    relation_words: gene-disease
    licence: CC0
    citation: Zhang, Mohan, Torkar and McCallum, LREC 2022

  biored:
    title: BioRED
    format: pubtator
    files:
      train:
        url: &biored https://ftp.ncbi.nlm.nih.gov/pub/lu/BioRED/BIORED.zip
        member: BioRED/Train.PubTator
        local: biored/Train.PubTator
      validation: {url: *biored, member: BioRED/Dev.PubTator, local: biored/Dev.PubTator}
      test: {url: *biored, member: BioRED/Test.PubTator, local: biored/Test.PubTator}
    id_separator: "," # a variant's id has | inside
    pairs:
      - [ChemicalEntity, ChemicalEntity]
      - [ChemicalEntity, DiseaseOrPhenotypicFeature]
      - [ChemicalEntity, GeneOrGeneProduct]
      - [ChemicalEntity, SequenceVariant]
      - [DiseaseOrPhenotypicFeature, GeneOrGeneProduct]
      - [DiseaseOrPhenotypicFeature, SequenceVariant]
      - [GeneOrGeneProduct, GeneOrGeneProduct]
      - [SequenceVariant, SequenceVariant]
    symmetric: true
    kinds: {ChemicalEntity: chemical, DiseaseOrPhenotypicFeature: disease, GeneOrGeneProduct: gene}
    licence: not stated by its authors
    citation: Luo, Lai, Wei, Arighi and Lu, Brief Bioinform 2022, doi:10.1093/bib/bbac282

  drugprot:
    title: DrugProt
    format: biocreative-tsv
    files:
      train:
        url: &drugprot https://zenodo.org/record/5119892/files/drugprot-training-development-test-background.zip?download=1
        member: drugprot-gs-training-development/training
        local: drugprot/training
      test:
        url: *drugprot
        member: drugprot-gs-training-development/development
        local: drugprot/development
    hold_out: {seed: 907, validation: 500}
    types: {CHEMICAL: Chemical, GENE: Gene, GENE-Y: Gene, GENE-N: Gene}
    pairs: [[Chemical, Gene]]
    relation_words: chemical-protein
    linking: pubtator
    licence: CC BY 4.0
    citation: Miranda et al., BioCreative VII track 1, 2021
    note: scored on the development set, since the release has no test gold
