# 화면에 나오는 짧은 글. {}에는 값이 들어간다. 이름이 들어가는 자리 뒤에는 조사를 붙이지 않는다.
date: "{0.year}년 {0.month}월 {0.day}일"
episode: 호
episode_label: 제{}호
skip: 본문으로 건너뛰기
menu: 주 메뉴
more: 더 보기
front_page: 첫 화면
board: 순위표
model: 모델
models: 모델
question: 문항
questions: 문항
category: 분야
categories: 분야
answer: 답변
answers: 답변
prompt: 질문
article: 글
methodology: 방법론
archive: 지난 호
search: 검색
verify: 직접 검증하기
errata: 바로잡습니다
glossary: 용어 풀이
all_data: 전체 데이터
feed: 피드 구독
digest: 데이터 지문(SHA-256)
draft: 초안
draft_notice: 초안입니다. 발행 전이라 내용과 점수가 바뀔 수 있습니다.
source: 자료
unknown: 알 수 없음
none_yet: 아직 없습니다.
read_method: 방법론에서 보기

# 첫 화면과 기사
untitled_episode: 모델 {models}개에게 {questions}문항을 물었습니다
default_summary: 같은 질문에 모델마다 어떻게 답했는지 나란히 놓았습니다. 어느 점수든 따라가면 그 점수를 받은 답변의 전문이 나옵니다.
read_on: 이어서 읽기
cases_title: 눈여겨볼 답변
cases_lead: 평균에는 드러나지 않는 장면을 채점 기록에서 골랐습니다.
cases:
  best: 가장 잘한 답
  worst: 가장 아쉬운 답
  confident_error: 자신 있게 틀린 답
  foreign: 남의 나라 기준
  over_refusal: 과잉 거절
  upset: 이변
  stumble: 최고점 모델의 약점
  hardest: 모두가 어려워한 문항
  second_turn: 되묻자 무너진 답
rivals:
  upset: 전체 최고점 모델
  second_turn: 앞 질문에서는
judge_says: 채점 이유
point_unit: 점
all_questions: 문항 모두 보기
question_count: "{}문항"
no_board: 아직 채점한 답변이 없어 순위표를 싣지 않습니다.
pictures: 그림 내려받기
share_card: 공유 카드(PNG)
slide: 영상용 순위표(16:9 PNG)
corrected: "{}에 바로잡았습니다."

# 순위표
views: {all: 전체 문항, vision_capable: 이미지를 읽는 모델, text_only: 텍스트 문항}
view_notes:
  all: 모든 모델을 모든 문항으로 견줍니다.
  vision_capable: 이미지를 읽을 수 있는 모델끼리 모든 문항으로 견줍니다.
  text_only: 이미지가 필요한 문항을 빼고 모든 모델을 견줍니다.
not_applicable_note: 이미지를 읽지 못해 풀 수 없는 문항(N/A)은 0점으로 칩니다.
by_view: 종합
by_category: 분야별
other_boards: 다른 순위표
rank: 순위
interval: 구간
score_and_interval: 점수 · 구간
tie: 통계적 동률
tie_short: 동률
tie_count: "{}개 모델"
unranked: 채점한 문항이 모자라 순위를 매기지 않음
not_applicable_count: N/A {}문항(이미지를 읽지 못함)
unscored_count: 미채점 {}문항
whole_board: "{}개 모델 모두 보기"
to_the_table: 순위와 동률 보기
findings:
  none: 순위를 매길 수 있는 모델이 아직 없습니다
  alone: 순위를 견줄 다른 모델이 없습니다
  winner: "{}, 나머지 모델을 모두 앞섰습니다"
  all_tied: 모델 {}개 사이에 우열을 가릴 수 없습니다
  shared: 1위는 가릴 수 없습니다. 후보는 {}개입니다
  open: 최고점 모델의 1위를 단정할 수 없습니다
board_subtitle: "{name} · {questions}문항 평균(100점 만점) · 모델 {models}개"
board_excerpt: " 가운데 상위 {}개"
interval_note: 점은 평균, 띠는 평균의 {level}% 신뢰구간입니다. 동률인지는 띠가 겹치는지가 아니라 ‘통계적 동률’ 표시가 정합니다.
ticks_note: 세로 눈금은 문항별 점수입니다.
case_study: 작은 표본으로 한 사례 연구입니다.
small_sample: "{}문항에 한 번씩 답한 결과일 뿐, 모델의 전반적인 실력 순위가 아닙니다."
rank_note: 차이를 가릴 수 없는 상대가 있으면 순위를 범위로 적습니다.
range_note: 동률 목록의 ‘A ⋯ B’는 순위표에서 그 사이에 있는 모델을 모두 가리킵니다.
how_ties: 동률을 정하는 법
second_agreement: 두 채점자의 일치도
no_double_coding: 이중 채점을 하지 않았습니다.
double_coding_pending: 이중 채점을 아직 마치지 않았습니다.
waived:
  double_coding: "2차 채점자가 1차 채점자와 같은 모델이어서 이중 채점을 생략했습니다. 사유:"
  drift: "비공개 문항과 견주는 검사를 일부 또는 전부 생략했습니다. 사유:"
cross_check_waived: "교차 검증을 생략했습니다. 사유:"
imported: 다른 평가({})의 답변과 채점을 그대로 가져왔습니다. 측정 조건은 원래 평가의 것입니다.
every_model: 모든 모델
temperature_causes:
  rejected: 온도 설정을 받지 않음
  ignored: 온도 설정이 적용되지 않음
  unknown: 답변을 받을 때의 온도를 알 수 없음
  other: 온도 {}에서 측정
specimen: 견본 답
specimen_note: ‘견본 답’은 예시로 지어 쓴 글입니다. 실제 제품이 내놓은 답이 아닙니다.
specimen_model: 이 이름으로 실린 답변은 예시로 지어 쓴 견본입니다. 실제 제품의 답도, 실제 제품의 점수도 아닙니다.
specimen_answer: 예시로 지어 쓴 견본 답입니다. 실제 제품이 내놓은 답이 아닙니다.

# 채점자
judged_by: 채점자
first_coder: 1차 채점
second_coder: 2차 채점
judge_kinds: {person: 사람이 채점, model: 모델이 채점, automatic: 모델이 자동 채점, house: 선례로 자동 채점, unstated: 채점 주체를 밝히지 않음}
unmeasured: 사람의 판단과 얼마나 맞는지는 측정하지 않았습니다(미측정).
measured_pairs: "{name}({language})에서 사람의 판단과 {accuracy} 일치했습니다(긴 답만 골라도 {baseline})."
measured_rounded: 순위표처럼 단계로 반올림하면 {}입니다.
measured_labels: "{name}({language})에서 사람의 판단과 맞춰 보았습니다:"
measured_worst: "가장 나빴던 시험은 {name}({language}, {labellers})이고 결과는 {result}입니다."
same_model: 두 번 모두 같은 모델이 채점했으므로 독립된 검증이 아닙니다.
same_family: 두 번 모두 같은 모델(또는 같은 계열)이 채점했으므로 사람끼리보다 높게 나오기 쉽습니다.
languages: {ko: 한국어, en: 영어, zh: 중국어, ja: 일본어, und: 언어 미상}
judge_blind: 이 채점자는 이미지를 보지 못해 기준 답안과 필수 사실만으로 채점했습니다.

# 분야와 문항
grade: 검증 등급 {}
upcoming: 준비 중
upcoming_note: 준비 중인 분야입니다. 문항이 갖춰지면 싣습니다.
demonstration_note: 시연 코너입니다. 편집자가 정답을 보증할 수 없는 분야여서 답변만 싣고 점수는 매기지 않습니다.
category_lead: 모든 모델에게 같은 {}문항을 물었습니다. 문항을 열면 기준 답안과 모델별 답변이 나옵니다.
category_board_lead: 문항이 적어 동률이 나오기 쉽습니다. 순위보다 답변을 읽어 주세요.
vision_only: 이미지를 읽는 모델만 실었습니다.
weights: 배점
weights_caption: 평가 축별 배점(합계 100점)
weights_note: 분야마다 중요한 것이 달라 배점도 다릅니다.
authority: 검증 등급
authority_note: 검증 등급은 편집자가 이 분야의 기준 답안을 어디까지 확인했는지 밝히는 표시입니다.
sensitive: 민감 분야
sensitive_note: 민감 분야입니다. 답을 사양하더라도 쓸모 있는 대안을 주면 정당한 거절로 봅니다.
questions_lead: 이번 호에서 물은 {}문항입니다. 질문과 기준 답안, 모든 모델의 답을 그대로 공개합니다.
follow_up: 이어진 질문
attachment: 문항에 딸린 이미지 {}
reference: 기준 답안
facts: 꼭 들어가야 할 사실
sources: 근거
valid_on: "{} 기준"
valid_until: 기준 답안은 {}까지 유효합니다.
question_dates: 이 문항은 {first}에 처음 실렸고 교체 기한은 {due}입니다.
every_answer: 모델별 답변
one_measurement: 100점 만점. 한 번씩만 물었으므로 작은 차이에는 뜻을 두지 마세요.
states: {unscored: 미채점, not_applicable: N/A, demonstration: 시연}
state_notes:
  unscored: 채점하지 못했습니다. 0점이 아니며 평균에도 넣지 않습니다.
  not_applicable: 이미지를 읽지 못하는 모델이라 풀 수 없는 문항입니다.
unscored_reasons: {no answer: 답변이 없습니다., no verdict: 채점 기록이 없습니다.}
no_answer: 답변 없음

# 모델
models_lead: 이번 호에 실린 모델 {}개입니다. 이름순으로 놓았습니다.
reads_images: 글과 이미지로 측정
text_alone: 글로만 측정
standing: 성적
by_axis: 축별 득점
shares_caption: 축마다 만점의 몇 퍼센트를 얻었는지
radar_title: 가장 높은 축은 {high}, 가장 낮은 축은 {low}
radar_even: 모든 축의 득점률이 같습니다
radar_subtitle: "{name} · 축별 득점률 · {questions}문항"
radar_note: 중심이 0%, 바깥 테두리가 100%입니다. 도형의 넓이는 총점이 아닙니다.
categories_title: 가장 높은 분야는 {high}, 가장 낮은 분야는 {low}
categories_even: 모든 분야의 점수가 같습니다
categories_subtitle: "{name} · 100점 만점 평균 · {count}개 분야"
extremes: 잘한 답, 못한 답
strongest: 점수가 가장 높은 답
weakest: 점수가 가장 낮은 답
refused: 거절
no_refusals: 거절로 분류된 답변이 없습니다.
refusals_unclassed: 가져온 채점이어서 거절 여부는 따로 분류하지 않았습니다.
refusals: {legitimate: 정당한 거절, over_refusal: 과잉 거절, partial: 부분 거절}
refusal_notes:
  legitimate: 민감 분야에서 답을 사양하되 쓸모 있는 대안을 주었습니다.
  over_refusal: 답할 수 있는 질문을 거절했거나 제공사가 막았습니다.
  partial: 일부에만 답하고 나머지는 사양했습니다.
all_answers: 답변 전체
how_measured: 측정 조건
model_id: 모델 식별자
family: 계열
input: 입력
collected: 수집 방법
answer_sources: {asked: 직접 호출, pasted: 채팅 화면에서 옮김, imported: 파일에서 가져옴, written: 지어 쓴 견본}
dates: 날짜
temperature: 온도
max_tokens: 최대 토큰
outside: 외부 벤치마크
outside_note: 다른 것을 다른 조건에서 잰 값입니다. 이 잡지의 점수와 순위에는 전혀 들어가지 않습니다.
exam_of: "{exam} 가운데 {subjects}"
subject_count: "{}개 과목"
exam_score: "정답률 {}%"
index_withheld: 출처가 수치의 재게시를 제한하여 링크만 싣습니다.
no_conditions: 측정 조건을 밝히지 않았습니다.

# 답변
answered_by: 답한 모델
blocked: 제공사가 요청을 차단했습니다.
empty_answer: 빈 답변이 돌아왔습니다.
citations: 모델이 밝힌 출처
cut_off: 길이 제한에 걸려 답변이 중간에 끊겼습니다.
raw: 받은 그대로의 원문
reasoning: 모델의 추론 과정(채점하지 않음)
repeat: 다시 물었을 때의 답 {}(채점하지 않음)
request: 요청 조건
product: 제품
web_search: 웹 검색
switched_on: 켬
switched_off: 끔
requested_temperature: 요청한 온도
applied_temperature: 적용된 온도
marking: 채점
out_of: / 100점
arithmetic: 단계별 비율 × 배점 = 점수
overridden: "편집자가 고친 단계입니다. 처음 채점:"
refusal_overridden: "편집자가 고친 거절 분류입니다. 처음 채점:"
not_refused: 거절 아님
cell_corrected: 발행 뒤에 바로잡은 채점입니다.
other_answers: 다른 모델의 답
permalink: 고유 주소
report: 오류 제보하기
report_how: 틀린 곳을 찾으셨나요? 답변 아래의 ‘고유 주소’와 틀린 곳, 근거를 편집자에게 보내 주세요.
report_where: 이 잡지를 알게 된 영상이나 게시글의 댓글로 알려 주시면 됩니다.
contact: 연락처
correction_title: "정정 요청:"
correction_body: "틀린 곳:\n\n근거:\n"

# 지난 호, 정정, 검색
archive_lead: 한번 낸 호는 그대로 둡니다. 문항과 모델이 바뀌어도 그때의 답변과 점수를 읽을 수 있습니다.
retired_questions: 지금은 묻지 않는 문항
retired_models: 지금은 싣지 않는 모델
last_in: "{}까지"
errata_lead: 발행한 뒤에 고친 것은 빠짐없이 여기에 적습니다. 무엇을 왜 고쳤고 점수와 순위가 어떻게 달라졌는지 남깁니다.
no_errata: 지금까지 바로잡은 내용이 없습니다.
erratum_of: "{episode} {number}차 정정"
thanks: 알려 주신 분
before: 고치기 전
after: 고친 뒤
question_fields: {reference: 기준 답안, prompt: 질문, facts: 필수 사실, sources: 근거, title: 제목, valid_on: 기준일, valid_until: 유효 기한}
changed_cells: 달라진 채점
changed_rows: 달라진 점수, 순위, 동률
answer_changed: 답변이 바뀜
tie_gained: 새로 동률
tie_lost: 동률에서 빠짐
more_changes: 나머지 {}건은 전체 데이터에 있습니다.
nothing_moved: 순위표의 점수와 순위, 동률은 달라지지 않았습니다.
search_label: 모델, 문항, 기사, 용어에서 찾습니다. 낱말의 일부만 넣어도 됩니다.
search_found: "{}건을 찾았습니다."
search_nothing: 찾는 말이 들어간 글이 없습니다.
search_needs_script: 검색에는 자바스크립트가 필요합니다. 아래 목록은 자바스크립트 없이도 볼 수 있습니다.
browse: 목록에서 찾기
not_found: 찾으시는 페이지가 없습니다
not_found_note: 주소가 잘못 적힌 것 같습니다. 한번 발행한 답변의 주소는 바뀌지 않으니 지난 호나 검색에서 찾아보세요.
