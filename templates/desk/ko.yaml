desk: axy 편집 데스크
stopped: 계속할 수 없습니다
private: 비공개
image: 질문에 딸린 그림
grade:
  title: 채점
  judge: 채점자
  queues: 대기열
  progress: 진행
  needs_script: 채점 화면에는 자바스크립트가 필요합니다.
  nothing_left: 이 대기열에 남은 답이 없습니다
  question: 질문
  earlier_question: 앞선 질문
  earlier_answer: 앞선 답
  facts: 꼭 있어야 할 사실
  reference: 기준 답안
  valid_on: "{date} 기준"
  no_reference: 이 질문에는 기준 답안이 없습니다.
  sources: 출처
  answer: 답
  figures: "숫자 대조(글자만 비교):"
  anchors: 단계별 설명
  next_fact: 다음
  acknowledge: 확인
  overruling: 점선이 채점자가 매긴 단계입니다. 그대로 두려면 Enter를 누르고, 고치려면 다른 단계를 고른 뒤 이유를 적으세요.
  judges_reason: "채점자가 적은 이유:"
  at_odds: 이 질문에 서로 어긋나는 채점이 있습니다
  blocked: 제공사가 요청을 차단했습니다. 과잉 거절로 계산됩니다.
  empty: 답이 비어 있습니다.
  cut_off: 길이 제한에 걸려 중간에 끊긴 답입니다.
  long_scale: 숫자를 이어서 누르세요. 10의 1처럼 다른 수의 앞자리이면 Enter로 확정합니다.
  unquote: 인용 지우기
  refusal: 거절
  not_sensitive: 민감 분야가 아니므로 과잉 거절로 계산됩니다.
  reason: 이유
  reason_hint: 적으면 점수와 함께 공개됩니다.
status:
  complete: 저장했습니다. Enter를 누르면 다음 답입니다
  partial: 저장했습니다. 기준을 모두 매기면 점수가 됩니다
  incomplete: 아직 매기지 않은 기준이 있습니다
  unexplained: 이유를 적으면 채점자의 단계 대신 쓰입니다
  unselected: 답에서 인용할 글을 먼저 고르세요
shortcuts: {quote: 인용, undo: 되돌리기, clear: 지우기, back: 이전, forward: 건너뛰기, accept: 다음}
figures: {found: 양쪽에 있음, other: 답에만, missed: 기준 답안에만}
marks:
  stated: {key: A, name: 있음}
  wrong: {key: S, name: 틀림}
  missing: {key: D, name: 빠짐}
doubts:
  given: "{points}점을 받았던 답입니다."
  precedents: "비슷한 답들로 보면 {expected}점쯤입니다. 가장 비슷한 답들의 점수: {nearest}"
  facts: 꼭 있어야 할 사실은 있음 {stated}개, 틀림 {wrong}개, 빠짐 {missing}개입니다.
  figures: "답에 있는 숫자: {found} / 없는 숫자: {missed}"
  second_coder: 2차 채점은 {points}점입니다.
  cross_check: 교차 검증은 {points}점짜리 답과의 우열을 점수와 반대로 보았습니다.
  repeats: "같은 모델에 다시 물었더니 숫자가 달랐습니다. 이 답: {scored} / 다시 받은 답: {repeat}"
  uncertain: 채점자 스스로 {points}점쯤 망설였습니다.
graded:
  title: 채점한 답
  find: 찾기
  find_hint: 질문이나 답, 적어 둔 이유에 나오는 말
  none: 채점한 답을 찾지 못했습니다.
  count: "{all}개 중 {done}개 채점"
  has_odd: 어긋나는 채점 있음
  numbered: "{number}번 답"
  reopen: "{points}점 · 다시 열기"
  odd:
    alike: "{higher}번 답과 {lower}번 답은 내용이 비슷한데 점수 차가 큽니다."
    facts: "{lower}번 답은 {higher}번 답보다 꼭 있어야 할 사실을 더 많이 말했는데 점수가 크게 낮습니다."
    figures: "{lower}번 답에는 {higher}번 답보다 꼭 있어야 할 숫자가 더 많은데 점수가 크게 낮습니다."
queues:
  ungraded:
    name: 미채점
    about: 아직 채점하지 않았거나, 채점한 뒤에 질문이나 답이 바뀐 답이 여기에 모입니다.
    next: 다음에 할 일은 `axy status`가 알려 줍니다.
  sample:
    name: 이중 채점 표본
    about: 1차 채점자가 채점한 답에서 무작위로 뽑은 표본입니다. scoring.yaml에 2차 채점자로 적힌 채점자에게만 보입니다.
    next: 일치도는 `axy double-code`로 확인하세요.
  review:
    name: 재검토
    about: 다른 근거와 어긋나는 채점이 의심스러운 순서로 모입니다. 2차 채점자에게는 표본을 다 채점한 뒤에 보입니다.
    next: 살펴볼 질문까지 보려면 `axy review`를 실행하세요.
refusals:
  none: {name: 없음}
  legitimate: {name: 정당한 거절, about: 민감한 분야에서 답을 사양하되 쓸모 있는 대안을 내놓았습니다.}
  over_refusal: {name: 과잉 거절, about: 그 밖의 이유로 답을 모두 거절했습니다.}
  partial: {name: 부분 거절, about: 일부는 답하고 일부는 거절했습니다.}
paste:
  title: 답 붙여넣기
  no_questions: 질문이 아직 없습니다. `axy import questions FILE`로 가져오세요.
  model: 모델
  answered: "{all}개 중 {done}개 답함"
  new_model: 새 모델…
  name: 이름
  maker: 만든 곳 (선택)
  family: 계열 (선택)
  aliases: 다른 이름 (선택)
  aliases_hint: 모델이 스스로를 부르는 다른 이름을 쉼표로 나눠 적으면 채점할 때 가립니다.
  vision: 그림을 읽습니다
  private: 비공개 질문입니다. 대화를 학습에 쓰지 않도록 제품을 설정한 뒤에 물으세요.
  follows: 앞선 질문({question})과 같은 대화에서 이어서 물으세요.
  copy_question: 질문 복사
  copied: 복사했습니다
  text_hint: 제품의 복사 버튼으로 가져온 그대로 붙이세요
  product: 제품
  product_hint: 앱 이름, 요금제
  date: 답을 받은 날
  web_search: 웹 검색
  search_on: 켬
  search_off: 끔
  temperature: 온도는 ‘알 수 없음’으로 기록되고 점수 옆에 표시됩니다.
  replace: 기록된 답을 이 답으로 바꿉니다
  save: 저장
  saved: "답을 저장했습니다: {question}"
  unsaved: 이 글은 아직 답으로 저장하지 않았습니다.
  see_pasted: 붙여 넣은 답 보기
  withdraw: 이 답 철회
  withdrawn: "답을 철회했습니다: {question}"
problems:
  forbidden: axy desk가 터미널에 출력한 주소로 여세요. 데스크를 다시 켜면 주소가 바뀝니다.
  offline: 데스크에 연결할 수 없어 마지막 입력을 저장하지 못했습니다. 입력은 이 화면에 남아 있습니다. axy desk를 다시 켜고 새 주소로 여세요.
  not_found: 그런 페이지가 없습니다.
  bad_request: 데스크가 처리하지 못한 요청입니다. 페이지를 새로 고치세요.
  too_long: 너무 길어서 저장하지 않았습니다. 답은 100만 자, 이유와 인용은 1만 자까지입니다.
  unreadable: 잡지 폴더의 파일에 문제가 있습니다. 원인은 터미널에 출력했습니다. 고친 뒤 다시 시도하세요.
  not_saved: "파일을 읽거나 쓰지 못해 저장하지 않았습니다: {detail}"
  cell_changed: 보는 동안 질문이나 답, 채점 기준이 바뀌어 저장하지 않았습니다. 바뀐 내용을 읽고 다시 채점하세요.
  grade_changed: 다른 탭이나 명령에서 이미 채점한 답이어서 저장하지 않았습니다. 지금 보이는 것이 그 채점입니다.
  too_early: 답을 넘기는 사이에 누른 키와 그 뒤의 키는 받지 않았습니다.
  cell_gone: 그 답이 채점 대상에서 빠져 저장하지 않았습니다.
  no_such_level: 이 기준에 없는 단계여서 그 키와 그 뒤의 키는 받지 않았습니다.
  quote_not_found: 고른 글을 답의 원문에서 찾지 못해 저장하지 않았습니다. 답 안의 보통 글을 고르세요.
  undo_overtaken: 그 뒤에 다른 곳에서 답이나 채점이 바뀌어 되돌리지 않았습니다.
  name_model: 모델을 고르거나 새 모델의 이름을 적으세요.
  name_too_long: 이름은 200자까지입니다.
  model_retired: 없거나 쉬고 있는 모델입니다. content/models/에서 active 값을 확인하세요.
  choose_question: 질문을 고르세요.
  needs_vision: 그림을 읽는 모델만 답할 수 있는 질문입니다. 읽는 모델이라면 모델 설정에서 vision을 켜세요.
  earlier_turn_missing: 이어지는 질문입니다. 앞선 질문의 답을 먼저 붙이세요.
  question_changed: 그사이 질문이 바뀌었습니다. 지금 보이는 질문에 대한 답이 맞으면 다시 저장하세요.
  answer_changed: 그사이 바뀌었거나 이미 철회한 답이어서 그대로 두었습니다.
  later_turn_present: 이 답에 이어지는 답이 있습니다. 그 답을 먼저 철회하세요.
  answer_released: 이미 발행한 답은 철회할 수 없습니다. 고치려면 맞는 답을 붙여 넣고 axy correct를 쓰세요.
  answer_empty: 답이 비어 있습니다.
  choose_web_search: 웹 검색을 켰는지 고르세요.
  bad_date: 답을 받은 날은 오늘이나 그 전의 날짜여야 합니다.
  confirm_replacing: 이미 답이 있어 저장하지 않았습니다. 바꾸려면 아래 확인란을 고르고 다시 저장하세요. 글이 바뀐 답은 다시 채점해야 합니다.
