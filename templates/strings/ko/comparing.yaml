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
earlier_models: 지난 호에서 이 문항에 답한 모델
previous_model: 이전 모델
next_model: 다음 모델

# 새 모델
new_models: 새 모델
untitled_launch: 새 모델 {name}에게 {questions}문항을 물었습니다
untitled_launches: 새 모델 {models}개에게 {questions}문항을 물었습니다
more_new_models: "그 밖의 새 모델:"
relations: {beats: 이긴 상대, ties: 통계적 동률, beaten-by: 진 상대}
and_more: 외 {}개
other_board_note: 이미지를 읽지 못하는 모델이어서, 풀 수 있는 문항만 모은 순위표로 견주었습니다.
left_out: "이미지를 읽지 못해 이 순위표에 없는 모델:"
slide_note: 띠는 {}% 신뢰구간입니다.
video: 영상으로 보기
what_changed: 달라진 점
scores_moved: "지난 호와 점수가 달라진 모델이 있습니다. 이유:"
to_moves: 달라진 점수 보기
moves_title: 지난 호와 달라진 점수
moves_note: 지난 호의 점수는 처음 발행했을 때의 값입니다.
causes: {questions: 문항이 바뀜, weights: 배점이나 규칙이 바뀜, answers: 답을 다시 받음, grades: 다시 채점함, correction: 채점을 바로잡음}

# 모델의 기록과 비용
history: 지금까지의 기록
to_history: 기록, 비용, 놓친 사실
results_in: "{} 성적 보기"
predecessor: 전작
successor: 후속작
total: 합계
by_episode: 호별 성적
history_note: 점수가 그대로여도 다른 모델이 들고 나면 순위는 달라집니다.
missed_facts: 놓친 사실
right_fact: "정답:"
fact_totals: {stated: 맞힌 사실, wrong: 틀린 사실, missing: 빠뜨린 사실}
fact_totals_caption: 꼭 들어가야 할 사실의 개수({})
answer_cost: 답변 하나의 비용
wait: 답변을 기다린 시간
cost_short: 비용($)
wait_short: 시간(초)
seconds_unit: 초
cost_and_wait: 비용과 속도
usage_note: 비용은 평균, 시간은 중앙값입니다. 답을 받던 날의 가격과 서버 사정에 따른 값입니다.
no_usage: 비용과 시간이 기록되지 않았습니다.
cost_and_score: 점수와 비용
cost_title: 왼쪽 위일수록 싸고 점수가 높습니다
cost_subtitle: "{name} · 세로는 점수, 가로는 답변 하나의 평균 비용 · 모델 {models}개"
cost_note: 가로는 열 배씩 커지는 눈금입니다. 더 싼 모델보다 점수가 높은 모델과 새 모델에 이름을 달았습니다. 작은 점수 차는 동률일 수 있습니다.
cost_caption: 비용이 기록된 모델, 싼 것부터

# 맞대결
head_to_head: 맞대결
featured_pairs: 이번 호의 맞대결
choose_pair: 다른 모델과 견주기
choose_two: 두 모델 골라 견주기
compare_lead: 두 모델을 고르면 점수 차와 축별 득점, 두 답변을 나란히 보여 드립니다.
compare_needs_script: 모델을 직접 고르려면 자바스크립트가 필요합니다. 아래 맞대결은 자바스크립트 없이도 볼 수 있습니다.
sides: {a: 모델, b: 상대}
choose_model: 고르세요
no_shared_board: 두 모델이 함께 오른 순위표가 없습니다.
ahead: 우세
pair_tied: 우열을 가릴 수 없습니다
pair_leader: "{} 우세"
gap: 점수 차
tally: "{wins}승 {even}무 {losses}패"
gap_note: "‘{board}’에서 두 모델 모두 점수가 있는 문항끼리 견주었고, 점수 차와 승패는 {name} 기준입니다."
gap_by_thread: 점수 차에서는 이어진 질문을 앞 질문과 묶어 하나로 셉니다.
questions_needed: 이 차이가 이어진다면 {}문항쯤 더 물어야 우열이 갈립니다.
too_close: 차이가 작아 문항을 늘려도 우열을 가리기 어렵습니다.
retired_rival: "{name}의 답과 채점은 {episode}에 실린 것입니다."
pair_radar_title: 차이가 가장 큰 축은 {}
pair_radar_even: 축별 득점률이 같습니다
pair_radar_subtitle: 축별 득점률(%) · 실선은 {}, 점선은 {}
pair_caption: 두 모델 모두 점수가 있는 문항 기준
to_both_answers: 두 답변 나란히 읽기
by_question: 문항별 승부
by_question_note: 점수 차가 큰 문항부터 놓았습니다.
answer_of: "{}의 답"
to_question: 질문과 기준 답안 보기
