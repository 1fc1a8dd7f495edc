%name SumsLex;
%defs ( open SumsTokens type lex_result = token fun eof () = EOF );
let => (LET);  in => (IN);  "=" => (EQUALS);  "+" => (PLUS);
"(" => (OPEN);  ")" => (CLOSE);  "," => (COMMA);  "!" => (BANG);
[a-z]+ => (NAME yytext);
[0-9]+ => (NUMBER (valOf (Int.fromString yytext)));
" " => (skip ());
