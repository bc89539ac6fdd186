title: axy 견본호
description: 세금, 집, 일, 법. 한국에서 실제로 부딪히는 질문에 AI가 어떻게 답하는지 한 건씩 읽는 잡지입니다.
language: ko
publisher: axy 프로젝트
# Set these for your own magazine:
# url: https://OWNER.github.io/REPOSITORY/
# repository: https://github.com/OWNER/REPOSITORY
notice: >-
  견본입니다. 질문과 기준 답안은 언어 모델이 썼고 채점도 언어 모델이 했습니다.
  ‘견본’이 붙은 답변자는 가상입니다. 법률·세무·의료 조언이 아닙니다.
interests:
  - 이 견본은 axy의 기능을 보여 주려고 axy 프로젝트가 만들었습니다.
  - 질문, 기준 답안, 가상 답변자들의 답, 두 차례의 채점을 모두 같은 언어 모델이 맡았습니다. 채점은 서로의 결과와 답변자 이름을 가린 채 따로 했지만, 같은 모델끼리는 사람끼리보다 잘 맞기 쉽습니다.
  - 측정 방법은 AXyBench가 공개한 방법론을 따랐습니다. 이 견본의 점수는 AXyBench의 결과가 아닙니다.
