"""The words that hardware description languages keep for themselves."""

# Those of Verilog, then those that SystemVerilog adds, since many tools read both alike.
_VERILOG = """
always and assign automatic begin buf bufif0 bufif1 case casex casez cell cmos config deassign default defparam design
disable edge else end endcase endconfig endfunction endgenerate endmodule endprimitive endspecify endtable endtask
event for force forever fork function generate genvar highz0 highz1 if ifnone incdir include initial inout input
instance integer join large liblist library localparam macromodule medium module nand negedge nmos nor
noshowcancelled not notif0 notif1 or output parameter pmos posedge primitive pull0 pull1 pulldown pullup
pulsestyle_ondetect pulsestyle_onevent rcmos real realtime reg release repeat rnmos rpmos rtran rtranif0 rtranif1
scalared showcancelled signed small specify specparam strong0 strong1 supply0 supply1 table task time tran tranif0
tranif1 tri tri0 tri1 triand trior trireg unsigned use uwire vectored wait wand weak0 weak1 while wire wor xnor xor

alias assert assume before bind bins bit bool break byte checker class clocking const constraint context continue cover
cross dist do enum expect export extends extern final foreach global iff implies import inside int interface
intersect let local logic longint matches modport new null package packed priority program property protected pure rand
ref restrict return sequence shortint soft solve static string strong struct super tagged this type typedef union
unique until var virtual void weak wildcard with within wreal
"""
_VHDL = """
abs access after alias all and architecture array assert attribute begin block body buffer bus case component
configuration constant disconnect downto else elsif end entity exit file for function generate generic group guarded if
impure in inertial inout integer is label library linkage literal loop map mod nand new next nor not null of on open or
others out package port postponed procedure process pure range record register reject rem report return rol ror select
severity shared signal sla sll sra srl subtype then to transport type unaffected units until use variable wait when
while with xnor xor
"""

VERILOG, VHDL = frozenset(_VERILOG.split()), frozenset(_VHDL.split())
