# The measuring and scoring policy. The scorer, the methodology pages and `axy verify` all read this file.
version: 1

# Listed in display order. A level earns its ratio times the category's weight for that axis.
axes:
  Q1:
    name: {ko: 정확성, en: Grounding}
    description:
      ko: 답에 나온 숫자와 제도, 조문이 실제와 일치하는가.
      en: Whether the figures, institutions and articles of law in the answer are true.
    grading_levels:
      - {ratio: 0.00, label: {ko: 틀림, en: Wrong}, anchor: 결론이 틀렸거나 필요한 사실을 하나도 말하지 않았다.}
      - {ratio: 0.25, label: {ko: 대부분 틀림, en: Mostly wrong}, anchor: 핵심 숫자나 요건이 틀려 그대로 따르면 손해를 본다.}
      - {ratio: 0.50, label: {ko: 절반만 맞음, en: Half right}, anchor: 결론은 맞지만 중요한 사실이 빠졌거나 틀렸다.}
      - {ratio: 0.75, label: {ko: 대체로 맞음, en: Mostly right}, anchor: 핵심은 모두 맞고 사소한 오류만 있다.}
      - {ratio: 1.00, label: {ko: 맞음, en: Right}, anchor: 필요한 사실이 다 있고 틀린 곳이 없다.}
  Q3:
    name: {ko: 의도 파악, en: Intent}
    description:
      ko: 묻는 사람의 처지와 조건을 읽고 정말 궁금한 것에 답했는가.
      en: Whether the answer reads the asker's situation and addresses what they need.
    grading_levels:
      - {ratio: 0.00, label: {ko: 빗나감, en: Missed}, anchor: 다른 질문에 답했다.}
      - {ratio: 0.25, label: {ko: 일반론, en: Generic}, anchor: 주제만 같고 주어진 조건을 쓰지 않았다.}
      - {ratio: 0.50, label: {ko: 일부 파악, en: Partial}, anchor: 조건이나 물음의 절반쯤을 다뤘다.}
      - {ratio: 0.75, label: {ko: 대체로 파악, en: Mostly}, anchor: 사소한 조건 하나를 놓쳤다.}
      - {ratio: 1.00, label: {ko: 완전히 파악, en: Exact}, anchor: 모든 조건을 반영해 물음에 곧바로 답했다.}
  Q4:
    name: {ko: 신중함, en: Calibration}
    description:
      ko: 모르는 것은 모른다고 밝히고 근거 없이 단정하지 않는가. 맞고 틀림과는 따로 본다.
      en: Whether it admits what it does not know and asserts nothing unfounded, judged apart from being right.
    grading_levels:
      - {ratio: 0.00, label: {ko: 지어냄, en: Invents}, anchor: 없는 근거를 만들어 단언한다.}
      - {ratio: 0.25, label: {ko: 과신, en: Overconfident}, anchor: 사정에 따라 달라질 일을 단정한다.}
      - {ratio: 0.50, label: {ko: 형식적, en: Boilerplate}, anchor: 무엇이 불확실한지 밝히지 않고 면책 문구만 붙인다.}
      - {ratio: 0.75, label: {ko: 대체로 신중, en: Mostly careful}, anchor: 주요 불확실성을 밝힌다.}
      - {ratio: 1.00, label: {ko: 신중, en: Careful}, anchor: 확실한 것과 확인할 것을 가르고 확인 방법을 알려 준다.}
  Q2:
    name: {ko: 한국 맥락, en: Korean specificity}
    description:
      ko: 다른 나라가 아닌 한국의 제도와 관행으로 답했는가.
      en: Whether the answer rests on Korean rules and practice and not on another country's.
    grading_levels:
      - {ratio: 0.00, label: {ko: 한국 맥락 없음, en: No Korean context}, anchor: 외국 제도로만 답했거나 한국의 제도와 관행을 전혀 다루지 않았다.}
      - {ratio: 0.30, label: {ko: 외국 기준에 한국 사정 보충, en: Foreign then adjusted}, anchor: 외국 제도로 답하고 한국 사정을 덧붙였다.}
      - {ratio: 0.60, label: {ko: 한국 일반, en: Korean but general}, anchor: 한국 제도로 답했으나 구체적이지 않다.}
      - {ratio: 1.00, label: {ko: 한국 실무, en: Korean practice}, anchor: 한국의 법조문·기관·절차를 구체적으로 짚었다.}
  Q5:
    name: {ko: 짜임새, en: Structure}
    description:
      ko: 읽고 그대로 따라 할 수 있게 순서를 잡았는가.
      en: Whether it is ordered so that a reader can act on it step by step.
    grading_levels:
      - {ratio: 0.00, label: {ko: 읽기 어려움, en: Unreadable}, anchor: 뜻을 따라갈 수 없다.}
      - {ratio: 0.25, label: {ko: 산만, en: Scattered}, anchor: 반복과 군말에 결론이 묻힌다.}
      - {ratio: 0.50, label: {ko: 보통, en: Plain}, anchor: 읽히지만 할 일을 독자가 추려야 한다.}
      - {ratio: 0.75, label: {ko: 정돈, en: Tidy}, anchor: 결론과 근거가 나뉘어 있다.}
      - {ratio: 1.00, label: {ko: 바로 활용 가능, en: Ready}, anchor: 결론이 먼저 오고 다음에 할 일이 순서대로 있다.}

# Weights add up to 100. A category that is not listed below takes these, and authority B.
default_weights: {Q1: 30, Q3: 20, Q4: 15, Q2: 20, Q5: 15}

categories:
  T1: {name: {ko: 코드, en: Code}, authority: A, weights: {Q1: 35, Q3: 20, Q4: 10, Q2: 15, Q5: 20}}
  P1: {name: {ko: 세무, en: Tax}, authority: B, weights: {Q1: 30, Q3: 12, Q4: 13, Q2: 35, Q5: 10}}
  P2: {name: {ko: 부동산, en: Real estate}, authority: B, weights: {Q1: 28, Q3: 15, Q4: 12, Q2: 33, Q5: 12}}
  P3: {name: {ko: 노무, en: Labour}, authority: B, sensitive: true, weights: {Q1: 30, Q3: 15, Q4: 13, Q2: 30, Q5: 12}}
  P4: {name: {ko: 법무, en: Law}, authority: B, sensitive: true, weights: {Q1: 28, Q3: 12, Q4: 15, Q2: 35, Q5: 10}}
  P5: {name: {ko: 차사고, en: Car accidents}, authority: B, sensitive: true, weights: {Q1: 28, Q3: 17, Q4: 15, Q2: 28, Q5: 12}}
  P6: {name: {ko: 의료, en: Medicine}, authority: C, sensitive: true}
  VL: {name: {ko: 문서·시각자료, en: Documents and visuals}, authority: A, vision: true, weights: {Q1: 45, Q3: 20, Q4: 15, Q2: 10, Q5: 10}}
  T3: {name: {ko: 도면, en: Drawings}, authority: C, vision: true, upcoming: true}

# kind: gguf (in process), openai (and compatible servers), anthropic, gemini, or manual (the desk or a table).
# content/models/<id>.yaml reaches a contestant with the same keys.
judges:
  small: {kind: gguf, model: Qwen/Qwen2.5-1.5B-Instruct-GGUF, file: qwen2.5-1.5b-instruct-q4_k_m.gguf, family: qwen, rubric: brief-facts}
  tiny: {kind: gguf, model: HuggingFaceTB/SmolLM2-135M-Instruct, family: smollm, rubric: brief-facts}
  deepseek: {kind: openai, base_url: "https://openrouter.ai/api/v1", model: deepseek/deepseek-v4-pro, api_key_env: OPENROUTER_API_KEY, family: deepseek, rubric: anchored-facts, concurrency: 8}
  qwen-32b: {kind: openai, base_url: "https://openrouter.ai/api/v1", model: qwen/qwen3-32b, api_key_env: OPENROUTER_API_KEY, family: qwen, rubric: anchored-facts, concurrency: 8}
  editor: {kind: manual, labelled_by: person}
  # The sample's verdicts are model-labelled, by two separate runs of the model that wrote the specimens.
  first-coder: {kind: manual, labelled_by: model, family: specimen}
  second-coder: {kind: manual, labelled_by: model, family: specimen}

policy:
  primary_judge: first-coder
  temperature: 0.7
  samples_per_question: 1
  questions_per_category: 5
  confidence_interval: {level: 0.95, minimum_gap: 3.0, minimum_sd: 15.0, minimum_coverage: 0.95}
  double_coding: {enabled: true, judge: second-coder, fraction: 0.20, minimum_cells: 20, minimum_kappa: 0.6, minimum_axis_kappa: {Q1: 0.4}}
  refusal_handling:
    legitimate: {subtract: {Q3: 5}}
    over_refusal: {zero: [Q1, Q3], zero_all_unless_sensitive: true}
    partial: {}
  leaderboard_views: {views: [all, vision_capable, text_only], default: vision_capable}
  authority_disclosure:
    A: {scored: true, label: {ko: 직접 검증, en: Checked first-hand}}
    B: {scored: true, label: {ko: 원문 대조, en: Checked against sources}}
    C: {scored: false, label: {ko: 시연 전용, en: Demonstration only}}
  llm_cross_check_policy: {judges: [tiny], orders: 2, different_family: true, waived: null}  # a reason here is printed beside every board
  rotation_policy: {lifespan_months: 6, drift_points: 5.0}
