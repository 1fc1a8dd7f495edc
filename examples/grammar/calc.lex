type pos = int
type svalue = Tokens.svalue
type ('a, 'b) token = ('a, 'b) Tokens.token
type lexresult = (svalue, pos) token

val line = ref 1
fun at make = make (!line, !line)
fun eof () = at Tokens.EOF
%%
%header (functor CalcLexFun (structure Tokens : Calc_TOKENS));
digit = [0-9];
%%
\n        => (line := !line + 1; continue ());
[\ \t\r]+ => (continue ());
{digit}+  => (Tokens.NUMBER (valOf (IntInf.fromString yytext), !line, !line));
"+"       => (at Tokens.PLUS);
"-"       => (at Tokens.MINUS);
"*"       => (at Tokens.TIMES);
"/"       => (at Tokens.DIVIDE);
"("       => (at Tokens.OPEN);
")"       => (at Tokens.CLOSE);
";"       => (at Tokens.SEMICOLON);
.         => (print ("ignoring " ^ yytext ^ "\n"); continue ());
