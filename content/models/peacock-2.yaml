name: 견본 공작 2
maker: axy 견본 (가상)
description: 공작의 말솜씨는 그대로 두고 바뀐 제도를 상당 부분 익히도록 쓴 가상의 후속 답변자입니다. 실제 제품이 아닙니다.
family: specimen
vision: true
after: peacock
