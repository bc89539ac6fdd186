# 새 모델, 견주기, 지난 호. 이름이 들어가는 자리 뒤에는 조사를 붙이지 않는다.
new: 새 모델
points: 점수
editor: 편집자
editors_reason: 고친 이유

# 지난 호
to_latest: 지난 호입니다. 최신 호 보기
same_since: "{first}부터 {last}까지 같은 답변, 같은 채점입니다."
model_printed_in: 답변과 채점은 {}까지 그대로입니다. 축별 득점과 답변 전체 보기
question_printed_in: 누가 어느 사실을 틀렸는지와 답변 전문은 {}에서 보기

# 문항
grid_title: 누가 어느 사실을 틀렸나
by_model: 모델별 결과
fact: 사실
grid_marks: {stated: 맞음, wrong: 틀림, missing: 빠짐}
grid_marks_note: 채점자의 판정입니다.
grid_counts_note: ‘2/3’은 그 사실에 든 수치 셋 가운데 둘이 답에 나온다는 뜻입니다.
text_match_note: 수치는 글자를 맞춰 본 것일 뿐 옳고 그름의 판정이 아닙니다.
figures_found: 같은 수치
figures_missed: 답에 없는 수치
figures_title: 기준 답안과 수치 대조
unmarked: 미표시
marks_note: 채점자의 판정이며, 이 표시에 따로 점수를 주지는 않습니다.
local_marks_note: 로컬 모델의 예·아니요와 글자 대조를 합쳐 정했으므로, 틀린 사실을 놓칠 수 있습니다.
figures_other: 다른 수치
to_marking: 채점 보기
back_to_grid: 표로 돌아가기
other_answers_linked: 나머지 답변은 표에서 이름을 누르면 나옵니다.
previous_model: 이전 모델
next_model: 다음 모델
