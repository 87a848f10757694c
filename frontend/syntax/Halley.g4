// The .ta language. Two tokens of lookahead settle every choice, so parsing is
// linear. Repetition stands in for recursion wherever the source has no
// brackets, so the depth of a parse tree is that of the program's nesting.
grammar Halley;

program : function* EOF ;

function : 'def' name '(' (parameter (',' parameter)*)? ')' block ;

// COMET writes a bare name, which the checks explain.
parameter : tensorDeclaration | scalarDeclaration | name ;

block : '{' statement* '}' ;

colonBlock : ':' statement* 'end' ;

statement
  : forLoop
  | whileLoop
  | conditional
  | labelDeclaration ';'
  | tensorDeclaration ';'
  | scalarDeclaration ';'
  | returnStatement ';'
  | jump ';'
  | callOrAssignment ';'
  | ';'
  ;

forLoop : 'for' name 'in' expression (block | colonBlock) ;

whileLoop : 'while' guardedBlock ;

conditional : 'if' guardedBlock ('else' 'if' guardedBlock)* ('else' block)? ;

guardedBlock : '(' expression ')' block ;

returnStatement : 'return' expressions? ;

jump : 'break' | 'continue' ;

// Declarations

labelDeclaration
  : 'IndexLabel' (name | '[' name (',' name)* ']') ('=' '[' extent ']')?
  ;

extent : bound (':' bound (':' bound)?)? ;

bound : '?' | expression ;

tensorDeclaration
  : 'Tensor' '<' numberType '>' name
    '(' '[' (bound (',' bound)*)? ']' ',' format (',' levelOrder)? ')'
  ;

format : name | nameList ;

levelOrder : '{' WHOLE (',' WHOLE)* '}' ;

scalarDeclaration : ('var' | numberType) name ('=' expression)? ;

numberType : 'int' | 'long' | 'float' | 'double' | 'cfloat' | 'complex' ;

// Assignments

callOrAssignment : name (arguments | subscripts? (',' target)* assignment) ;

target : name subscripts? ;

assignment : (assigner | mask maskEnd) expression ;

assigner : '=' | '+=' | '-=' | '*=' | '/=' | ('min' | 'max') '=' ;

mask : '<' complement='!'? name (',' name)? ;

// In `C[i]<M>= e` the mask's bracket and the `=` are one token.
maskEnd : '>' assigner | '>=' ;

// Expressions, loosest first

expression : conjunction ('||' conjunction)* ;

conjunction : comparison ('&&' comparison)* ;

comparison : sum (('<' | '<=' | '>' | '>=' | '==' | '!=') sum)* ;

sum : product (('+' | '-' | operatorUnion) product)* ;

product : unary (('*' | '.*' | '/' | './' | '%' | semiring) unary)* ;

operatorUnion : '@|' '(' operatorName ')' ;

semiring : '@' '(' operatorName (',' operatorName)? ')' ;

operatorName : '+' | '-' | '*' | '/' | name ;

unary : signs+=('-' | '!')* primary ;

primary
  : number
  | STRING
  | name (arguments | subscripts)?
  | '(' expression ')'
  | literal
  ;

// The point of `2.` is a token of its own, so that `2.*x` is `2 .* x`.
number : WHOLE '.'? | REAL | 'inf' ;

literal : '[' expressions? ']' ;

subscripts : '[' expressions ']' ;

arguments : '(' (argument (',' argument)*)? ')' ;

argument : expression | nameList ;

expressions : expression (',' expression)* ;

nameList : '{' name (',' name)* '}' ;

// None of these words is reserved.
name : NAME | 'end' | 'min' | 'max' | 'break' | 'continue' | 'cfloat' | 'complex' ;

// Tokens. Those with names of their own are what error recovery looks for.

DEF : 'def' ;
FOR : 'for' ;
WHILE : 'while' ;
IF : 'if' ;
ELSE : 'else' ;
END : 'end' ;
SEMICOLON : ';' ;
COLON : ':' ;
OPEN_BRACE : '{' ;
CLOSE_BRACE : '}' ;
CLOSE_PARENTHESIS : ')' ;
LESS : '<' ;

NAME : [a-zA-Z_] [a-zA-Z_0-9]* ;
WHOLE : DIGITS ;
REAL : DIGITS? '.' DIGITS EXPONENT? | DIGITS '.'? EXPONENT ;
STRING : '"' ~["\n]* '"' ;

SPACE : [ \t\n\f\u000B]+ -> skip ;
COMMENT : '#' ~'\n'* -> skip ;

// No rule takes these. Every character is in some token, so the lexer never
// fails, and the parser explains what it finds.
FOREIGN : '//' | '/*' | '**' | '++' | . ;

fragment DIGITS : [0-9]+ ;
fragment EXPONENT : [eE] [+\-]? DIGITS ;
