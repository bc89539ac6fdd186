# 방법론과 채점자 성적표. 긴 글은 마크다운이고, {이름}에는 scoring.yaml의 현재 값이 들어간다.
method_title: 이렇게 묻고, 이렇게 셉니다
method_lead: 문항이 적은 평가일수록 규칙이 엄해야 합니다. 점수가 만들어지는 과정과, 그 점수로 말할 수 없는 것을 함께 적습니다.
method_version: "{episode} 방법론 · 제{version}판 · {date}"
on_this_page: 여덟 가지 규칙
rule_number: 규칙 {}
method_overview_title: 무엇을 재는가
method_overview: |
  분야마다 {questions}문항을 목표로 골라 모든 모델에게 똑같이 묻고, 답을 한 건씩 끝까지 읽습니다. 수만 문항의 평균을 내는 벤치마크와 달리 이곳의 점수는 **성적표가 아니라 사례 연구**입니다.
axes_title: 평가 축 {}개
axes_text: |
  채점자는 축마다 단계 하나를 고를 뿐입니다. **단계의 비율에 배점을 곱해** 더하고 거절 규칙을 적용하면 답변의 점수(100점 만점)가 나오고, 그 평균이 모델의 점수입니다.
levels: 단계
axis: 평가 축
default_weights: 기본 배점

kappa_means: 새로 채점한 답 가운데 {}건을 무작위로 뽑아 두 번 채점했습니다. 카파(κ)는 두 채점이 똑같으면 1, 우연히 맞는 정도면 0입니다.
kappa_needed: "{} 이상이어야 발행합니다."
reading_title: 순위표 읽는 법
reading:
  rank-ranges:
    title: 순위 2–4
    text: 2위일 수도 4위일 수도 있다는 뜻입니다. 이 문항들로는 차이를 가릴 수 없는 모델이 있으면 순위를 범위로 적고 ‘통계적 동률’이라고 표시합니다.
  not-applicable:
    title: N/A
    text: 이미지를 읽지 못해 풀 수 없는 문항입니다. ‘전체 문항’ 순위표에서는 **0점으로 칩니다.** 채점하지 못한 답(미채점)은 0점이 아니라 평균에서 뺍니다.
  authority-grades:
    title: 검증 등급
    text: 편집자가 그 분야의 기준 답안을 어디까지 확인했는지 스스로 밝힌 것입니다. 모델의 성적이 아닙니다.
  highlights:
    title: 눈여겨볼 답변
    text: 편집자가 아니라 프로그램이 정해진 규칙으로 고릅니다. 자신 있게 틀린 답, 외국 기준의 답, 과잉 거절, 이변처럼 **두드러진 답**을 찾으므로 그 모델의 평소 답과는 다를 수 있습니다.
authority_grades:
  A: 편집자가 직접 겪고 아는 분야입니다.
  B: 법령이나 공식 자료와 맞춰 보았습니다.
  C: 정답을 보증할 수 없습니다.
grade_unscored: 답변만 싣고 점수는 매기지 않습니다.
in_detail: 자세히
levels_and_weights: 단계와 배점 보기

# text는 늘 보이고, more는 ‘자세히’를 눌러야 보인다.
rules:
  temperature:
    title: 같은 온도에서 묻습니다
    text: |
      모든 모델에 **온도 {temperature}** 설정을 요청합니다. 답은 문항마다 {samples}회 받고 첫 답만 채점합니다. 잘 나온 답을 고르지 않습니다.
    more: |
      온도는 모델이 낱말을 얼마나 자유롭게 고를지 정하는 값입니다. 제공사마다 기본값이 다르고 예고 없이 바뀌기도 해서, 그대로 두면 실력의 차이와 설정의 차이가 뒤섞입니다. 온도를 받지 않거나 무시하는 모델, 온도를 알 수 없는 답변은 점수 옆에 그렇다고 적습니다.
  ties:
    title: "가릴\u00a0수\u00a0없으면 동률입니다"
    text: |
      두 모델의 차이가 **{gap}점을 넘고, {level}% 신뢰수준에서 우연으로 보기 어려울 때**만 우열을 말합니다. 그렇지 않으면 통계적 동률입니다.
    more: |
      문항이 적으면 몇 점 차이는 어떤 문항을 골랐느냐만으로도 뒤집힙니다. 견주는 모델이 많을수록 우연히 벌어지는 쌍도 늘어나므로 기준을 그만큼 높입니다.

      A와 B가 동률이고 B와 C가 동률이어도 A와 C는 갈릴 수 있습니다. 그래서 누구와 동률인지를 밝힙니다.

      그림의 띠는 모델 하나의 평균이 얼마나 흔들리는지 보여 줄 뿐입니다. 동률은 같은 문항끼리 짝지어 따로 계산하므로 띠가 겹쳐도 갈릴 수 있습니다. 점수가 우연히 고르게 나와 확신이 지나치지 않도록 표준편차는 적어도 {sd}점으로 잡습니다. 빠진 관측값이 둘 이상이고 채점한 비율이 {coverage}%에 못 미치는 모델에는 순위를 매기지 않습니다.
  double-coding:
    title: 무작위로 뽑아 두 번 채점합니다
    text: |
      새로 채점한 답의 **{fraction}%를 무작위로** 뽑아(적어도 {cells}건) 다른 채점자가 다시 매깁니다. 일치도 **κ가 {kappa} 미만이면 발행하지 않습니다.**
    more: |
      수상한 채점만 다시 보면 멀쩡해 보이는 실수는 끝내 찾지 못합니다. 2차 채점자는 1차 채점을 보지 않습니다. 표본은 해시값으로 정해지므로 독자가 똑같이 다시 뽑아 볼 수 있습니다.

      일치도는 이차 가중 카파로 잽니다. 기준에 못 미치면 채점 기준을 고치거나 채점자를 바꾸고, 통과하지 못한 시도도 공개합니다.
  refusals:
    title: 거절은 셋으로 나눕니다
    text: |
      위험한 질문에서 알맞은 창구를 일러 주는 것과, 평범한 질문 앞에서 입을 닫는 것은 다릅니다. 채점자는 거절의 종류만 가리고 점수는 규칙이 정합니다.
    more: |
      거절한 답도 정확성 점수는 실제로 알려 준 사실만큼만 받습니다. 그러지 않으면 공손한 거절이 대체로 맞는 답을 이기게 됩니다.
  korean-context:
    title: 한국 맥락에는 부분 점수가 있습니다
    text: |
      한국어가 유창하다고 한국의 제도로 답한 것은 아닙니다. 외국 기준이 섞인 정도에 따라 **단계를 나누어 점수를 줍니다.**
    more: |
      외국 기준이 섞인 답을 모두 0점으로 치면, 한국 사정을 덧붙인 답과 끝까지 모른 답을 구별할 수 없습니다. 단계의 비율에 곱하는 배점은 분야마다 다르므로 한국 맥락(Q2) 점수를 분야끼리 견주면 안 됩니다. 견줄 수 있는 것은 단계와 비율뿐입니다.
  views:
    title: 순위표를 나누어 싣습니다
    text: |
      이미지를 읽는 모델과 읽지 못하는 모델을 표 하나로는 공정하게 견줄 수 없어, 범위를 달리한 표를 따로 싣습니다.
    more: |
      이미지를 읽지 못하는 모델이 어려운 문서 문항을 건너뛰고 평균에서 이득을 보아서는 안 됩니다. 반대로 글만 다루는 모델의 실력이 풀 수 없는 문항에 가려져서도 안 됩니다.
  authority:
    title: 편집자의 한계를 밝힙니다
    text: |
      한 사람이 모든 분야의 전문가일 수는 없습니다. 그래서 다른 계열의 채점자에게 **교차 검증**을 맡기고, 분야마다 **검증 등급**을 붙이고, 모든 답변을 공개해 독자의 지적으로 [바로잡습니다](/errata.html).
    more: |
      교차 검증에서는 1차 채점자와도 답한 모델과도 계열이 다른 채점자가, 점수가 이웃한 두 답을 순서를 바꾸어 가며 견줍니다. 순서에 따라 판단이 뒤집히면 무승부로 칩니다. 한결같이 다른 판단은 공개하고 편집자가 다시 읽되, 그것만으로 점수를 바꾸지는 않습니다.
  rotation:
    title: 문항을 갈아 끼웁니다
    text: |
      공개한 문항은 언젠가 학습 데이터에 들어가 실력이 아니라 기억을 재게 됩니다. 그래서 처음 실은 지 **{months}개월**이 되면 교체합니다.
    more: |
      기한을 넘긴 문항이 있으면 다음 호를 내지 않습니다.

      공개하지 않은 문항과도 견줍니다. 어떤 모델이 한 분야에서 공개 문항을 **{points}점 이상** 더 잘 풀면 표시해 둡니다. 문항이 적어 이 표시는 대개 우연이므로, 다른 모델보다도 차이가 뚜렷할 때만 문항을 교체합니다. 비공개 문항은 해시값만 미리 실어 두었다가 공개할 때 그 문항이 맞음을 증명합니다. 순위표에는 공개 문항만 들어갑니다.

tie_formula_title: 계산식
tie_formula: |
  관측값은 답변 하나의 점수이고, 이어진 대화는 그 평균을 관측값 하나로 셉니다. 순위를 매기는 모델 k개의 관측값 전체에 모델 효과와 문항 효과를 맞추어 잔차 표준편차 s와 자유도 df를 구합니다.

  두 모델이 함께 가진 관측값이 n개이고 그 차이의 분산이 v일 때, 차이의 평균이 최소 격차와 아래 값을 모두 넘어야 우열이 갈립니다. q는 스튜던트화 범위 분포의 분위수입니다. n이 2보다 작으면 언제나 동률입니다.

  ```
  q(level; k, df) / √2 × √(max(v, 2s²) / n)
  ```

  순위의 범위는 ‘1 + 확실히 앞선 모델 수’부터 ‘k − 확실히 뒤진 모델 수’까지입니다. 그림의 띠는 그 모델 평균의 t 구간을 0과 100에서 자른 것입니다.
kappa_by_episode: 호별 일치도
kappa_by_axis: 이번 호의 축별 일치도
exact: 완전 일치
undefined: 정의되지 않음
passed: 기준 통과
failed: 기준 미달
carried_over: 새 채점이 없어 앞 호의 값을 씀
failed_attempt: 통과하지 못한 시도 {}
junk: 어느 한쪽이 전면 거절이나 전부 최저 단계로 본 {cells}건은 계산에서 뺐습니다(둘 다 그렇게 본 것은 {agreed}건). 엉터리 답을 알아보는 것만으로 기준을 넘지 못하게 하려는 것입니다.
confusion: 두 채점의 교차표
confusion_note: 세로가 1차 채점, 가로가 2차 채점의 단계입니다. 1이 가장 낮습니다.
refusal_classes: 거절의 종류
refusal_when: 종류
refusal_effect: 점수
effects:
  subtract: "{axis} {points}점 감점."
  zero: "{axis} 0점."
  zero_all: 민감 분야가 아니면 답변 전체가 0점.
  none: 채점한 그대로 두고 표시만 붙임.
no_korean_axis: 이번 호의 평가 축에는 한국 맥락(axes.Q2)이 없어 이 규칙을 적용하지 않았습니다.
view_unpublished: 이번 호에서는 비어 있거나 다른 표와 같아 싣지 않았습니다.
interests: 이해관계
no_interests: 편집자가 밝힌 이해관계가 없습니다.
cross_check: 교차 검증
cross_check_caption: 점수가 이웃한 답변 {}쌍
outcomes:
  agrees: 같은 답을 더 낫다고 봄
  disagrees: 반대로 봄
  tie: 무승부이거나 순서에 따라 뒤집힘
  even: 점수가 같은 두 답 가운데 하나를 고름
  skipped: 맡길 채점자가 없어 건너뜀
  pending: 아직 견주지 않음
no_pairs: 견줄 답변 쌍이 없었습니다.
disagreements: 판단이 엇갈린 쌍({all}쌍 가운데 {shown}쌍)
we_preferred: 점수가 높은 답
they_preferred: 교차 검증이 고른 답
seals: 이번 호에 해시값만 실은 비공개 문항은 {sealed}개, 봉인을 풀어 공개한 문항은 {revealed}개입니다.
drift_caption: 공개 문항과 비공개 문항을 견준 결과
drift_clear: 차이 없음
drift_untested: 답을 받은 비공개 문항이 적어, 이번 호에는 비공개 문항과 견준 결과가 없습니다.
drift_flagged: 차이 있음
drift_confirmed: 확인됨
judges: 누가 채점했나
judges_note: 이름을 누르면 그 채점자의 성적표가 나옵니다.
unused_judges: 설정에만 있고 이번 호에는 쓰지 않은 채점자
limits_title: 이 점수의 한계
limits: |
  - **문항은 적고, 편집자가 골랐습니다.** 다른 질문에서도 같은 순서가 나온다고 말할 수 없습니다.
  - **문항마다 한 번만 잽니다.** 같은 모델도 다시 물으면 다르게 답하는데, 그 흔들림은 따로 재지 않습니다.
  - **두 채점자가 함께 틀릴 수 있습니다.** 일치도가 높다고 채점이 옳은 것은 아닙니다.
  - **여러분이 쓰는 앱의 답과 다를 수 있습니다.** 제공사마다 질문을 감싸는 틀이 다르고, 보이지 않는 지시문이 붙기도 합니다.
  - **같은 답을 다시 받아 내지 못할 수 있습니다.** 다시 계산할 수 있는 것은 보관한 답과 채점부터입니다.
credit_title: 방법의 출처
credit: |
  AXyBench가 공개한 방법론을 따랐습니다. 그 방법론은 HELM, LMArena, LiveBench, SORRY-Bench, KorMedMCQA에 바탕을 둡니다. 이곳의 점수는 AXyBench의 결과가 아닙니다. Q2를 한국 맥락으로 두는 것은 그 방법론이 정한 것이고, Q1을 정확성으로, Q3을 의도 파악으로 읽은 것은 axy의 해석입니다.

  낯선 이름은 [용어 풀이](/glossary.html)에, 숫자를 다시 계산하는 법은 [직접 검증하기](/verify.html)에 있습니다.
whole_policy: 이번 호에 쓴 설정 전체

anchor_translations: {}

report_card: 채점자 성적표
judge_leads:
  person: 사람이 직접 채점합니다. 다른 채점자와 얼마나 맞는지는 방법론의 이중 채점에 있습니다.
  measured: 사람이 판단을 매겨 둔 자료로 이 채점자를 시험했습니다. 자료의 언어와 주제가 이 잡지와 다르면 결과도 달라질 수 있습니다.
  unmeasured: 미측정 채점자입니다. 지금 설정으로 사람의 판단과 얼마나 맞는지 잰 적이 없습니다.
judge_setup: 설정
judge_kind: 채점 주체
judge_role: 맡은 일
unused_judge: 이번 호에서는 맡은 일이 없음
rubric: 채점 지침
rubric_text: 채점 지침 전문
readings: {logits: 단계별 확률을 읽음, generate: 이유와 단계를 쓰게 함, head: 학습한 판별기, recorded: 자료에 기록된 채점}
labellers: {people: 사람이 매긴 자료, model: 모델이 매긴 자료, construction: 한쪽 답을 일부러 나쁘게 만든 자료, unknown: 누가 매겼는지 모르는 자료}
cross_validated: 문항 단위 교차 검정
current_study: 지금 설정으로 잰 결과
other_study: 다른 설정으로 잰 결과(비교용)
study_figures: 수치 모두 보기
study_findings:
  below_chance: 동전 던지기보다 못 맞혔습니다
  chance: 동전 던지기보다 낫다고 할 수 없습니다
  above: 긴 답만 고르는 것보다 잘 맞혔습니다
  level: 긴 답만 고르는 것보다 낫다고 할 수 없습니다
  below: 긴 답만 고르는 것보다 못 맞혔습니다
study_pairs: 자료의 판단과 일치한 비율(%) · 답변 {pairs}쌍, {questions}문항
study_labels_title: 자료와 같은 판단을 내린 비율
study_labels_subtitle: 답변 단위의 완전 일치율(%)
study_note: 띠는 문항 단위로 묶어 구한 95% 신뢰구간입니다.
study_measures:
  accuracy: 정확도(무승부는 절반)
  rounded_accuracy: 단계로 반올림한 뒤의 정확도
  length_baseline: 긴 답만 골랐을 때
  over_baseline: 긴 답 고르기와의 차이
  decisive_agreement: 우열을 가린 쌍에서의 일치
  overall_agreement: 전체 일치(무승부는 오답)
  tie_rate: 무승부 비율
  length_bias: 긴 답을 더 고르는 정도
label_measures: {kappa: κ, exact_agreement: 완전 일치, length_kappa: 길이만 보았을 때의 κ, recorded_kappa: 자료에 기록된 다른 채점자의 κ}
histogram: 이 채점자가 준 점수의 분포
histogram_bunched: 점수가 좁은 구간에 몰려 있습니다
histogram_subtitle: 점수 구간별 답변 수 · 모두 {}건
unreadable: 읽지 못한 채점
seconds_per_answer: 답변 하나에 걸린 시간(초)
cost: 비용
sampled_from: 전체 {}쌍에서 뽑은 표본입니다.
caveats:
  too_few_pairs: 표본이 작아 좋은 채점자인지 가릴 수 없습니다.
  no_better_than_chance: 동전 던지기보다 낫다는 것을 보이지 못했습니다.
  no_better_than_length: 길이만 보고 판단하는 것보다 낫다는 것을 보이지 못했습니다.
  scores_bunched: 점수가 좁은 구간에 몰립니다.
  many_ties: 넷 중 하나가 넘는 쌍을 무승부로 보았습니다.
  unreadable_verdicts: 실패했거나 읽지 못한 채점이 있어 그 쌍은 뺐습니다.
  prefers_long: 자료보다 긴 답을 더 자주 고릅니다.
  seen_in_fitting: 학습에 쓴 문항이 섞여 있어 실제보다 좋게 나옵니다.
  one_score_for_all_axes: 답변 쌍으로 학습한 채점자여서 상대 점수 하나를 모든 축에 똑같이 줍니다.
