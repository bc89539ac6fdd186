# What well-known makers and their models are called. The desk covers a whole line in answers
# once any contestant's name, maker, family, alias or product holds one of its names.
families:
  - [ChatGPT, GPT, OpenAI, Open AI, 챗GPT, 챗 지피티, 지피티, 오픈 AI, 오픈 에이아이]
  - [Claude, Anthropic, 클로드, 앤트로픽, 앤스로픽, 안트로픽, 엔트로픽]
  - [Gemini, Gemma, Google, DeepMind, 제미나이, 제미니, 젬마, 구글, 딥마인드]
  - [Grok, xAI, 그록]
  - [Llama, Meta, 라마, 메타]
  - [Copilot, Microsoft, 코파일럿, 마이크로소프트]
  - [Perplexity, 퍼플렉시티]
  - [Mistral, Mixtral, Le Chat, 미스트랄, 르 챗]
  - [DeepSeek, 딥시크]
  - [Qwen, Tongyi, Alibaba, 큐원, 큐웬, 통이 치엔원, 알리바바, 通义千问]
  - [Kimi, Moonshot, 키미, 문샷]
  - [HyperCLOVA X, HyperCLOVA, CLOVA X, CLOVA, Naver, 하이퍼 클로바 X, 하이퍼 클로바, 클로바 X, 클로바, 네이버]
  - [EXAONE, LG AI Research, 엑사원, LG AI 연구원]
  - [Solar, Upstage, 솔라, 업스테이지]
  - [Kanana, Kakao, 카나나, 카카오]
  - [A.X, SK Telecom, SKT, 에이닷, SK 텔레콤]
  - [Wrtn, 뤼튼]
# Sizes of model, which are covered where they follow a name.
tiers: [Opus, Sonnet, Haiku, Pro, Flash, Ultra, Turbo, mini, nano, 오퍼스, 소네트, 하이쿠]
# Words in a product's name that only say which plan or app it was. Alone, they are never covered.
plans: [
  free, paid, trial, basic, plus, pro, max, ultra, premium, advanced, team, business, enterprise,
  plan, version, account, app, web, mobile, desktop, chat, search, api, ios, android, pc,
  무료, 무료판, 유료, 유료판, 체험, 체험판, 기본, 일반, 플러스, 프로, 프리미엄, 팀, 기업, 기업용, 개인, 개인용, 회사,
  요금제, 플랜, 버전, 계정, 구독, 로그인, 비로그인, 앱, 웹, 모바일, 데스크톱, 채팅, 검색, 아이폰, 안드로이드,
]
