%name Lex;
%arg (prefix);
%states STRING;
%let digit = [0-9];
%defs ( type lex_result = string val calls = ref 0 val show = Int.toString );
<INITIAL> [a-z]+ => (yytext ^ "@" ^ show yypos ^ ":" ^ show (!yylineno) ^ ":" ^ show (!yycolno));
<INITIAL> " " | \n | "/*" ~(.* "*/" .*) "*/" => (skip ());
<INITIAL> \"       => (YYBEGIN STRING; continue ());
<STRING> \"        => (YYBEGIN INITIAL; prefix ^ "string");
<STRING> .         => (continue ());
<INITIAL> [é\u2200-\U0001F600]+
  => (show (length yyunicode) ^ "/" ^ show (Substring.size yysubstr));
<INITIAL> {digit}+ & ~(0 .*) => (if yytext = "77" then REJECT () else "n" ^ yytext);
<INITIAL> ^"#"     => (calls := !calls + 1; "call" ^ show (!calls));
<STRING> <<EOF>>   => (YYBEGIN INITIAL; "unclosed");
<<EOF>>            => ("EOF");
