title: "Train a nested entity recogniser from examples, or from names and raw text"
description: >
  Prepares the data, then trains, evaluates and packages a model. With no files named,
  it runs on the demo data. For your own files, mind the dot:
  `spacy project run all . --vars.examples few.jsonl --vars.test gold.jsonl` or
  `spacy project run all . --vars.dictionary names.tsv --vars.texts raw.jsonl`

vars:
  examples: ""
  dictionary: ""
  texts: ""
  test: ""
  lang: "xx"
  # Left empty, these two are chosen as `fewner train` chooses them.
  encoder: ""
  config: ""
  spans_key: "sc"
  seed: 0
  gpu_id: -1
  name: "fewner_model"
  version: "0.1.0"

directories: ["assets", "configs", "corpus", "training", "metrics", "packages"]

workflows:
  all: ["prepare", "train", "evaluate", "package"]
  # These two need `spacy project assets` first, and take about an hour each.
  source: ["prepare-source", "pretrain"]
  benchmark: ["prepare-tasks", "measure"]

commands:
  - name: "prepare"
    help: "Check the test file, and note which inputs there are"
    script:
      - >-
        python scripts/project.py prepare "--examples=${vars.examples}"
        "--dictionary=${vars.dictionary}" "--texts=${vars.texts}" "--test=${vars.test}"
        "--spans-key=${vars.spans_key}" "--config=${vars.config}"
    no_skip: true

  - name: "train"
    help: "Train the model"
    script:
      - >-
        python scripts/project.py train --output training/model
        "--lang=${vars.lang}" "--encoder=${vars.encoder}" "--config=${vars.config}"
        "--spans-key=${vars.spans_key}" --seed ${vars.seed} --gpu-id ${vars.gpu_id}
    deps: ["corpus/inputs.json"]
    outputs: ["training/model"]

  - name: "evaluate"
    help: "Score the model on the test file, if there is one"
    script:
      - "python scripts/project.py evaluate training/model metrics/test.json --gpu-id ${vars.gpu_id}"
    deps: ["training/model", "corpus"]
    outputs: ["metrics/test.json"]

  - name: "package"
    help: "Build the model as a wheel that pip can install"
    script:
      - >-
        python scripts/project.py package training/model metrics/test.json packages
        --name "${vars.name}" --version "${vars.version}" --build wheel --force
    deps: ["training/model", "metrics"]
    outputs_no_cache: ["packages/${vars.lang}_${vars.name}-${vars.version}/dist"]

  - name: "prepare-source"
    help: "Convert the public corpora that source training uses"
    script: ["python scripts/prepare_corpora.py source"]

  - name: "pretrain"
    help: "Train source weights, as the built-in ones were"
    script:
      - >-
        python -m spacy_fewner pretrain --output training/source.safetensors
        corpus/source/crossner_ai.jsonl.gz corpus/source/crossner_literature.jsonl.gz
        corpus/source/crossner_music.jsonl.gz corpus/source/crossner_politics.jsonl.gz
        corpus/source/crossner_science.jsonl.gz corpus/source/litbank.jsonl.gz
        corpus/source/multiconer2_en.jsonl.gz corpus/source/newseye_fr.jsonl.gz
        corpus/source/newseye_sv.jsonl.gz corpus/source/wikigold.jsonl.gz
        --partial corpus/source/fewnerd_dev.jsonl.gz
        --partial corpus/source/fewnerd_test.jsonl.gz
        --seed ${vars.seed} --gpu-id ${vars.gpu_id}
    deps: ["corpus/source"]
    outputs: ["training/source.safetensors"]

  - name: "prepare-tasks"
    help: "Draw few-shot tasks from the public corpora"
    script: ["python scripts/prepare_corpora.py fewshot"]

  - name: "measure"
    help: "Run the few-shot benchmark on those tasks, and print its tables"
    script:
      - "python scripts/benchmark_few_shot.py corpus/fewshot"
      - "python scripts/report_few_shot.py results/few-shot-test"

# The demo data ship with the project. `spacy project assets` fetches the public
# corpora, which `all` does not need. docs/corpora.md has their credits and licences.
assets:
  - dest: "assets/examples.jsonl"
    description: "Demo examples, model-written and model-labelled"
  - dest: "assets/texts.jsonl"
    description: "Demo raw text, model-written"
  - dest: "assets/names.tsv"
    description: "Demo dictionary, model-written"
  - dest: "assets/test.jsonl"
    description: "Demo test sentences, model-written and model-labelled"
  - {dest: "assets/corpora/bc5cdr/data/BC5CDR_Fully/train.txt", url: "https://raw.githubusercontent.com/kangISU/Conf-MPU-DS-NER/4cba033619b66d7b76010cfa2dad43574726bc17/data/BC5CDR_Fully/train.txt"}
  - {dest: "assets/corpora/bc5cdr/data/BC5CDR_Fully/valid.txt", url: "https://raw.githubusercontent.com/kangISU/Conf-MPU-DS-NER/4cba033619b66d7b76010cfa2dad43574726bc17/data/BC5CDR_Fully/valid.txt"}
  - {dest: "assets/corpora/bc5cdr/data/BC5CDR_Fully/test.txt", url: "https://raw.githubusercontent.com/kangISU/Conf-MPU-DS-NER/4cba033619b66d7b76010cfa2dad43574726bc17/data/BC5CDR_Fully/test.txt"}
  - {dest: "assets/corpora/bc5cdr/data/BC5CDR_Dict_1.0/train.ALL.txt", url: "https://raw.githubusercontent.com/kangISU/Conf-MPU-DS-NER/4cba033619b66d7b76010cfa2dad43574726bc17/data/BC5CDR_Dict_1.0/train.ALL.txt"}
  - {dest: "assets/corpora/bc5cdr/dictionaries/BC5CDR_Dict_0.2/Chemical.txt", url: "https://raw.githubusercontent.com/kangISU/Conf-MPU-DS-NER/4cba033619b66d7b76010cfa2dad43574726bc17/dictionaries/BC5CDR_Dict_0.2/Chemical.txt"}
  - {dest: "assets/corpora/bc5cdr/dictionaries/BC5CDR_Dict_0.2/Disease.txt", url: "https://raw.githubusercontent.com/kangISU/Conf-MPU-DS-NER/4cba033619b66d7b76010cfa2dad43574726bc17/dictionaries/BC5CDR_Dict_0.2/Disease.txt"}
  - {dest: "assets/corpora/bc5cdr/dictionaries/BC5CDR_Dict_0.4/Chemical.txt", url: "https://raw.githubusercontent.com/kangISU/Conf-MPU-DS-NER/4cba033619b66d7b76010cfa2dad43574726bc17/dictionaries/BC5CDR_Dict_0.4/Chemical.txt"}
  - {dest: "assets/corpora/bc5cdr/dictionaries/BC5CDR_Dict_0.4/Disease.txt", url: "https://raw.githubusercontent.com/kangISU/Conf-MPU-DS-NER/4cba033619b66d7b76010cfa2dad43574726bc17/dictionaries/BC5CDR_Dict_0.4/Disease.txt"}
  - {dest: "assets/corpora/bc5cdr/dictionaries/BC5CDR_Dict_0.6/Chemical.txt", url: "https://raw.githubusercontent.com/kangISU/Conf-MPU-DS-NER/4cba033619b66d7b76010cfa2dad43574726bc17/dictionaries/BC5CDR_Dict_0.6/Chemical.txt"}
  - {dest: "assets/corpora/bc5cdr/dictionaries/BC5CDR_Dict_0.6/Disease.txt", url: "https://raw.githubusercontent.com/kangISU/Conf-MPU-DS-NER/4cba033619b66d7b76010cfa2dad43574726bc17/dictionaries/BC5CDR_Dict_0.6/Disease.txt"}
  - {dest: "assets/corpora/bc5cdr/dictionaries/BC5CDR_Dict_0.8/Chemical.txt", url: "https://raw.githubusercontent.com/kangISU/Conf-MPU-DS-NER/4cba033619b66d7b76010cfa2dad43574726bc17/dictionaries/BC5CDR_Dict_0.8/Chemical.txt"}
  - {dest: "assets/corpora/bc5cdr/dictionaries/BC5CDR_Dict_0.8/Disease.txt", url: "https://raw.githubusercontent.com/kangISU/Conf-MPU-DS-NER/4cba033619b66d7b76010cfa2dad43574726bc17/dictionaries/BC5CDR_Dict_0.8/Disease.txt"}
  - {dest: "assets/corpora/bc5cdr/dictionaries/BC5CDR_Dict_1.0/Chemical.txt", url: "https://raw.githubusercontent.com/kangISU/Conf-MPU-DS-NER/4cba033619b66d7b76010cfa2dad43574726bc17/dictionaries/BC5CDR_Dict_1.0/Chemical.txt"}
  - {dest: "assets/corpora/bc5cdr/dictionaries/BC5CDR_Dict_1.0/Disease.txt", url: "https://raw.githubusercontent.com/kangISU/Conf-MPU-DS-NER/4cba033619b66d7b76010cfa2dad43574726bc17/dictionaries/BC5CDR_Dict_1.0/Disease.txt"}
  - {dest: "assets/corpora/bc5cdr/data/BC5CDR/dict_core.txt", url: "https://raw.githubusercontent.com/shangjingbo1226/AutoNER/75f8d092a5bf83fabf4ac4e879fab9120bbcd083/data/BC5CDR/dict_core.txt"}
  - {dest: "assets/corpora/bc5cdr/data/BC5CDR/dict_full.txt", url: "https://raw.githubusercontent.com/shangjingbo1226/AutoNER/75f8d092a5bf83fabf4ac4e879fab9120bbcd083/data/BC5CDR/dict_full.txt"}
  - {dest: "assets/corpora/cartulaires_fro/src/Chartres-N-D.xml", url: "https://raw.githubusercontent.com/chartes/cartulaires/66f237195a80f0c49cea7a328bef2b8e48dedbf1/src/Chartres-N-D.xml"}
  - {dest: "assets/corpora/cartulaires_fro/src/Corbeil-S-Spire.xml", url: "https://raw.githubusercontent.com/chartes/cartulaires/66f237195a80f0c49cea7a328bef2b8e48dedbf1/src/Corbeil-S-Spire.xml"}
  - {dest: "assets/corpora/cartulaires_fro/src/Epernon.xml", url: "https://raw.githubusercontent.com/chartes/cartulaires/66f237195a80f0c49cea7a328bef2b8e48dedbf1/src/Epernon.xml"}
  - {dest: "assets/corpora/cartulaires_fro/src/Montmartre.xml", url: "https://raw.githubusercontent.com/chartes/cartulaires/66f237195a80f0c49cea7a328bef2b8e48dedbf1/src/Montmartre.xml"}
  - {dest: "assets/corpora/cartulaires_fro/src/Morienval.xml", url: "https://raw.githubusercontent.com/chartes/cartulaires/66f237195a80f0c49cea7a328bef2b8e48dedbf1/src/Morienval.xml"}
  - {dest: "assets/corpora/cartulaires_fro/src/Orleans-S-Croix.xml", url: "https://raw.githubusercontent.com/chartes/cartulaires/66f237195a80f0c49cea7a328bef2b8e48dedbf1/src/Orleans-S-Croix.xml"}
  - {dest: "assets/corpora/cartulaires_fro/src/Pontoise-Hotel-Dieu.xml", url: "https://raw.githubusercontent.com/chartes/cartulaires/66f237195a80f0c49cea7a328bef2b8e48dedbf1/src/Pontoise-Hotel-Dieu.xml"}
  - {dest: "assets/corpora/cartulaires_fro/src/Pontoise-S-Martin.xml", url: "https://raw.githubusercontent.com/chartes/cartulaires/66f237195a80f0c49cea7a328bef2b8e48dedbf1/src/Pontoise-S-Martin.xml"}
  - {dest: "assets/corpora/cartulaires_fro/src/Port-Royal.xml", url: "https://raw.githubusercontent.com/chartes/cartulaires/66f237195a80f0c49cea7a328bef2b8e48dedbf1/src/Port-Royal.xml"}
  - {dest: "assets/corpora/cartulaires_fro/src/Roche.xml", url: "https://raw.githubusercontent.com/chartes/cartulaires/66f237195a80f0c49cea7a328bef2b8e48dedbf1/src/Roche.xml"}
  - {dest: "assets/corpora/cartulaires_fro/src/S-Christophe-en-Halatte.xml", url: "https://raw.githubusercontent.com/chartes/cartulaires/66f237195a80f0c49cea7a328bef2b8e48dedbf1/src/S-Christophe-en-Halatte.xml"}
  - {dest: "assets/corpora/cartulaires_fro/src/S-Germain-en-Laye.xml", url: "https://raw.githubusercontent.com/chartes/cartulaires/66f237195a80f0c49cea7a328bef2b8e48dedbf1/src/S-Germain-en-Laye.xml"}
  - {dest: "assets/corpora/cartulaires_fro/src/S-Leu-d-Esserent.xml", url: "https://raw.githubusercontent.com/chartes/cartulaires/66f237195a80f0c49cea7a328bef2b8e48dedbf1/src/S-Leu-d-Esserent.xml"}
  - {dest: "assets/corpora/cartulaires_fro/README.md", url: "https://raw.githubusercontent.com/chartes/cartulaires/66f237195a80f0c49cea7a328bef2b8e48dedbf1/README.md"}
  - {dest: "assets/corpora/crossner_ai/ner_data/ai/train.txt", url: "https://raw.githubusercontent.com/zliucr/CrossNER/2e7ba2a7798c961e3f29fbc51252c5a8d40224bf/ner_data/ai/train.txt"}
  - {dest: "assets/corpora/crossner_ai/ner_data/ai/dev.txt", url: "https://raw.githubusercontent.com/zliucr/CrossNER/2e7ba2a7798c961e3f29fbc51252c5a8d40224bf/ner_data/ai/dev.txt"}
  - {dest: "assets/corpora/crossner_ai/ner_data/ai/test.txt", url: "https://raw.githubusercontent.com/zliucr/CrossNER/2e7ba2a7798c961e3f29fbc51252c5a8d40224bf/ner_data/ai/test.txt"}
  - {dest: "assets/corpora/crossner_ai/LICENSE", url: "https://raw.githubusercontent.com/zliucr/CrossNER/2e7ba2a7798c961e3f29fbc51252c5a8d40224bf/LICENSE"}
  - {dest: "assets/corpora/crossner_literature/ner_data/literature/train.txt", url: "https://raw.githubusercontent.com/zliucr/CrossNER/2e7ba2a7798c961e3f29fbc51252c5a8d40224bf/ner_data/literature/train.txt"}
  - {dest: "assets/corpora/crossner_literature/ner_data/literature/dev.txt", url: "https://raw.githubusercontent.com/zliucr/CrossNER/2e7ba2a7798c961e3f29fbc51252c5a8d40224bf/ner_data/literature/dev.txt"}
  - {dest: "assets/corpora/crossner_literature/ner_data/literature/test.txt", url: "https://raw.githubusercontent.com/zliucr/CrossNER/2e7ba2a7798c961e3f29fbc51252c5a8d40224bf/ner_data/literature/test.txt"}
  - {dest: "assets/corpora/crossner_literature/LICENSE", url: "https://raw.githubusercontent.com/zliucr/CrossNER/2e7ba2a7798c961e3f29fbc51252c5a8d40224bf/LICENSE"}
  - {dest: "assets/corpora/crossner_music/ner_data/music/train.txt", url: "https://raw.githubusercontent.com/zliucr/CrossNER/2e7ba2a7798c961e3f29fbc51252c5a8d40224bf/ner_data/music/train.txt"}
  - {dest: "assets/corpora/crossner_music/ner_data/music/dev.txt", url: "https://raw.githubusercontent.com/zliucr/CrossNER/2e7ba2a7798c961e3f29fbc51252c5a8d40224bf/ner_data/music/dev.txt"}
  - {dest: "assets/corpora/crossner_music/ner_data/music/test.txt", url: "https://raw.githubusercontent.com/zliucr/CrossNER/2e7ba2a7798c961e3f29fbc51252c5a8d40224bf/ner_data/music/test.txt"}
  - {dest: "assets/corpora/crossner_music/LICENSE", url: "https://raw.githubusercontent.com/zliucr/CrossNER/2e7ba2a7798c961e3f29fbc51252c5a8d40224bf/LICENSE"}
  - {dest: "assets/corpora/crossner_politics/ner_data/politics/train.txt", url: "https://raw.githubusercontent.com/zliucr/CrossNER/2e7ba2a7798c961e3f29fbc51252c5a8d40224bf/ner_data/politics/train.txt"}
  - {dest: "assets/corpora/crossner_politics/ner_data/politics/dev.txt", url: "https://raw.githubusercontent.com/zliucr/CrossNER/2e7ba2a7798c961e3f29fbc51252c5a8d40224bf/ner_data/politics/dev.txt"}
  - {dest: "assets/corpora/crossner_politics/ner_data/politics/test.txt", url: "https://raw.githubusercontent.com/zliucr/CrossNER/2e7ba2a7798c961e3f29fbc51252c5a8d40224bf/ner_data/politics/test.txt"}
  - {dest: "assets/corpora/crossner_politics/LICENSE", url: "https://raw.githubusercontent.com/zliucr/CrossNER/2e7ba2a7798c961e3f29fbc51252c5a8d40224bf/LICENSE"}
  - {dest: "assets/corpora/crossner_science/ner_data/science/train.txt", url: "https://raw.githubusercontent.com/zliucr/CrossNER/2e7ba2a7798c961e3f29fbc51252c5a8d40224bf/ner_data/science/train.txt"}
  - {dest: "assets/corpora/crossner_science/ner_data/science/dev.txt", url: "https://raw.githubusercontent.com/zliucr/CrossNER/2e7ba2a7798c961e3f29fbc51252c5a8d40224bf/ner_data/science/dev.txt"}
  - {dest: "assets/corpora/crossner_science/ner_data/science/test.txt", url: "https://raw.githubusercontent.com/zliucr/CrossNER/2e7ba2a7798c961e3f29fbc51252c5a8d40224bf/ner_data/science/test.txt"}
  - {dest: "assets/corpora/crossner_science/LICENSE", url: "https://raw.githubusercontent.com/zliucr/CrossNER/2e7ba2a7798c961e3f29fbc51252c5a8d40224bf/LICENSE"}
  - {dest: "assets/corpora/fewnerd_inter/data/few_ner/inter/dev.txt", url: "https://raw.githubusercontent.com/incredible-smurf/few-nerd-try/d37b9d7515cfa55d2f0dff61c57589d971f393d9/data/few_ner/inter/dev.txt"}
  - {dest: "assets/corpora/fewnerd_inter/data/few_ner/inter/test.txt", url: "https://raw.githubusercontent.com/incredible-smurf/few-nerd-try/d37b9d7515cfa55d2f0dff61c57589d971f393d9/data/few_ner/inter/test.txt"}
  - {dest: "assets/corpora/genia/data/GENIAcorpus3.02.tgz", url: "https://raw.githubusercontent.com/amichay-doitch/crfpp/432d69b873e5e10acdb81ecb5d78259e267628d4/data/GENIAcorpus3.02.tgz"}
  - {dest: "assets/corpora/germeval2014/GermEval2014.zip", url: "https://raw.githubusercontent.com/thecharm/boundary-aware-nested-ner/7e87e1cb282a4441f1136c8eac5de5aedad60138/GermEval2014.zip"}
  - {dest: "assets/corpora/germeval2014/Data/NER-de-dev.tsv", url: "https://raw.githubusercontent.com/mapriess/GermEval_2014_NER_DEMO/5f76c7191f3f159e815e2fab0070d0566e3ddc62/Data/NER-de-dev.tsv"}
  - {dest: "assets/corpora/germeval2014/Data/NER-de-test.tsv", url: "https://raw.githubusercontent.com/mapriess/GermEval_2014_NER_DEMO/5f76c7191f3f159e815e2fab0070d0566e3ddc62/Data/NER-de-test.tsv"}
  - {dest: "assets/corpora/germeval2014/Data/CHANGELOG", url: "https://raw.githubusercontent.com/mapriess/GermEval_2014_NER_DEMO/5f76c7191f3f159e815e2fab0070d0566e3ddc62/Data/CHANGELOG"}
  - {dest: "assets/corpora/hipe2020_de/data/v2.1/hipe2020/de/HIPE-2022-v2.1-hipe2020-train-de.tsv", url: "https://raw.githubusercontent.com/hipe-eval/HIPE-2022-data/147f5bc3c7fb7e5c6b024a9ffd6503cd019fb9ea/data/v2.1/hipe2020/de/HIPE-2022-v2.1-hipe2020-train-de.tsv"}
  - {dest: "assets/corpora/hipe2020_de/data/v2.1/hipe2020/de/HIPE-2022-v2.1-hipe2020-dev-de.tsv", url: "https://raw.githubusercontent.com/hipe-eval/HIPE-2022-data/147f5bc3c7fb7e5c6b024a9ffd6503cd019fb9ea/data/v2.1/hipe2020/de/HIPE-2022-v2.1-hipe2020-dev-de.tsv"}
  - {dest: "assets/corpora/hipe2020_de/data/v2.1/hipe2020/de/HIPE-2022-v2.1-hipe2020-test-de.tsv", url: "https://raw.githubusercontent.com/hipe-eval/HIPE-2022-data/147f5bc3c7fb7e5c6b024a9ffd6503cd019fb9ea/data/v2.1/hipe2020/de/HIPE-2022-v2.1-hipe2020-test-de.tsv"}
  - {dest: "assets/corpora/hipe2020_de/documentation/README-hipe2020.md", url: "https://raw.githubusercontent.com/hipe-eval/HIPE-2022-data/147f5bc3c7fb7e5c6b024a9ffd6503cd019fb9ea/documentation/README-hipe2020.md"}
  - {dest: "assets/corpora/litbank.tar.gz", url: "https://github.com/dbamman/litbank/archive/3e50db0ffc033d7ccbb94f4d88f6b99210328ed8.tar.gz"}
  - {dest: "assets/corpora/middle_dutch_charters/C14NL-PoS-annotated/TRAIN.tsv", url: "https://raw.githubusercontent.com/MarijkeBeersmans/MiddelNER-Middelnederlandse-named-entity-recognition/237242a7270be7cf94bb93b9b4a32490f4cff8da/C14NL-PoS-annotated/TRAIN.tsv"}
  - {dest: "assets/corpora/middle_dutch_charters/C14NL-PoS-annotated/DEV.tsv", url: "https://raw.githubusercontent.com/MarijkeBeersmans/MiddelNER-Middelnederlandse-named-entity-recognition/237242a7270be7cf94bb93b9b4a32490f4cff8da/C14NL-PoS-annotated/DEV.tsv"}
  - {dest: "assets/corpora/middle_dutch_charters/C14NL-PoS-annotated/TEST.tsv", url: "https://raw.githubusercontent.com/MarijkeBeersmans/MiddelNER-Middelnederlandse-named-entity-recognition/237242a7270be7cf94bb93b9b4a32490f4cff8da/C14NL-PoS-annotated/TEST.tsv"}
  - {dest: "assets/corpora/middle_dutch_charters/annotation guidelines.txt", url: "https://raw.githubusercontent.com/MarijkeBeersmans/MiddelNER-Middelnederlandse-named-entity-recognition/237242a7270be7cf94bb93b9b4a32490f4cff8da/annotation%20guidelines.txt"}
  - {dest: "assets/corpora/multiconer2_en/multiconer-baseline/en-train90.conll", url: "https://raw.githubusercontent.com/OMGarad/MultiCoNER-2/5b6ae49e3abb18cb558c69f0dbe8e12757e778e4/multiconer-baseline/en-train90.conll"}
  - {dest: "assets/corpora/multiconer2_en/multiconer-baseline/English/en-train10.conll", url: "https://raw.githubusercontent.com/OMGarad/MultiCoNER-2/5b6ae49e3abb18cb558c69f0dbe8e12757e778e4/multiconer-baseline/English/en-train10.conll"}
  - {dest: "assets/corpora/multiconer2_en/multiconer-baseline/English/en-dev.conll", url: "https://raw.githubusercontent.com/OMGarad/MultiCoNER-2/5b6ae49e3abb18cb558c69f0dbe8e12757e778e4/multiconer-baseline/English/en-dev.conll"}
  - {dest: "assets/corpora/nemo_hebrew/data/spmrl/gold/nested/token-single_gold_train.bmes", url: "https://raw.githubusercontent.com/OnlpLab/NEMO-Corpus/38b10235a22998774311ab78a0078c8fb7dea57c/data/spmrl/gold/nested/token-single_gold_train.bmes"}
  - {dest: "assets/corpora/nemo_hebrew/data/spmrl/gold/nested/token-single_gold_dev.bmes", url: "https://raw.githubusercontent.com/OnlpLab/NEMO-Corpus/38b10235a22998774311ab78a0078c8fb7dea57c/data/spmrl/gold/nested/token-single_gold_dev.bmes"}
  - {dest: "assets/corpora/nemo_hebrew/data/spmrl/gold/nested/token-single_gold_test.bmes", url: "https://raw.githubusercontent.com/OnlpLab/NEMO-Corpus/38b10235a22998774311ab78a0078c8fb7dea57c/data/spmrl/gold/nested/token-single_gold_test.bmes"}
  - {dest: "assets/corpora/nerel_v1.1.tar.gz", url: "https://github.com/nerel-ds/NEREL/archive/8f07d3e410f322d5dbf6b68b13fbf4a4aa077fe9.tar.gz"}
  - {dest: "assets/corpora/newseye_fr/data/v2.1/newseye/fr/HIPE-2022-v2.1-newseye-dev-fr.tsv", url: "https://raw.githubusercontent.com/hipe-eval/HIPE-2022-data/147f5bc3c7fb7e5c6b024a9ffd6503cd019fb9ea/data/v2.1/newseye/fr/HIPE-2022-v2.1-newseye-dev-fr.tsv"}
  - {dest: "assets/corpora/newseye_fr/data/v2.1/newseye/fr/HIPE-2022-v2.1-newseye-test-fr.tsv", url: "https://raw.githubusercontent.com/hipe-eval/HIPE-2022-data/147f5bc3c7fb7e5c6b024a9ffd6503cd019fb9ea/data/v2.1/newseye/fr/HIPE-2022-v2.1-newseye-test-fr.tsv"}
  - {dest: "assets/corpora/newseye_fr/documentation/README-newseye.md", url: "https://raw.githubusercontent.com/hipe-eval/HIPE-2022-data/147f5bc3c7fb7e5c6b024a9ffd6503cd019fb9ea/documentation/README-newseye.md"}
  - {dest: "assets/corpora/newseye_sv/data/v2.1/newseye/sv/HIPE-2022-v2.1-newseye-train-sv.tsv", url: "https://raw.githubusercontent.com/hipe-eval/HIPE-2022-data/147f5bc3c7fb7e5c6b024a9ffd6503cd019fb9ea/data/v2.1/newseye/sv/HIPE-2022-v2.1-newseye-train-sv.tsv"}
  - {dest: "assets/corpora/newseye_sv/data/v2.1/newseye/sv/HIPE-2022-v2.1-newseye-dev-sv.tsv", url: "https://raw.githubusercontent.com/hipe-eval/HIPE-2022-data/147f5bc3c7fb7e5c6b024a9ffd6503cd019fb9ea/data/v2.1/newseye/sv/HIPE-2022-v2.1-newseye-dev-sv.tsv"}
  - {dest: "assets/corpora/newseye_sv/data/v2.1/newseye/sv/HIPE-2022-v2.1-newseye-test-sv.tsv", url: "https://raw.githubusercontent.com/hipe-eval/HIPE-2022-data/147f5bc3c7fb7e5c6b024a9ffd6503cd019fb9ea/data/v2.1/newseye/sv/HIPE-2022-v2.1-newseye-test-sv.tsv"}
  - {dest: "assets/corpora/newseye_sv/documentation/README-newseye.md", url: "https://raw.githubusercontent.com/hipe-eval/HIPE-2022-data/147f5bc3c7fb7e5c6b024a9ffd6503cd019fb9ea/documentation/README-newseye.md"}
  - {dest: "assets/corpora/wikigold/data/Wikigold/train.txt", url: "https://raw.githubusercontent.com/liyp0095/CuPUL/654a018497dd174e2fa46520d70cc7751009136d/data/Wikigold/train.txt"}
  - {dest: "assets/corpora/wikigold/data/Wikigold/valid.txt", url: "https://raw.githubusercontent.com/liyp0095/CuPUL/654a018497dd174e2fa46520d70cc7751009136d/data/Wikigold/valid.txt"}
  - {dest: "assets/corpora/wikigold/data/Wikigold/test.txt", url: "https://raw.githubusercontent.com/liyp0095/CuPUL/654a018497dd174e2fa46520d70cc7751009136d/data/Wikigold/test.txt"}
  - {dest: "assets/corpora/wikigold/data/Wikigold/types.txt", url: "https://raw.githubusercontent.com/liyp0095/CuPUL/654a018497dd174e2fa46520d70cc7751009136d/data/Wikigold/types.txt"}
