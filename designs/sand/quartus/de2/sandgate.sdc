# Timing constraints for the Altera DE2, written by sandgate.
create_clock -name CLOCK_27 -period 37.037 [get_ports {CLOCK_27}]
derive_pll_clocks
set system [get_clocks {*|clk[0]}]

# These pins follow the clock's rising edge by 0 to 9 ns, so none can overtake a pin of another edge.
set rising [get_ports {VGA_CLK VGA_HS VGA_VS VGA_BLANK VGA_R[*] VGA_G[*] VGA_B[*] SRAM_ADDR[*] SRAM_DQ[*] SRAM_WE_N SRAM_OE_N}]
set_output_delay -clock $system -max 10.841 $rising
set_output_delay -clock $system -min 0.000 $rising

# An SRAM read takes two cycles. Its data arrives 9 + 10 + 3 ns after the address's edge
# (pin, SRAM, traces), which is this long after the edge between them. It stays for 0 + 2 ns
# (pin, SRAM) after the edge that samples it.
set_input_delay -clock $system -max 2.159 [get_ports {SRAM_DQ[*]}]
set_input_delay -clock $system -min 2.000 [get_ports {SRAM_DQ[*]}]

# These inputs pass through synchronisers, and these outputs have no deadline.
set_false_path -from [get_ports {KEY[*] SW[*] PS2_CLK PS2_DAT UART_RXD}]
set_false_path -to [get_ports {TD_RESET PS2_CLK PS2_DAT LEDR[*] HEX0[*] HEX1[*] HEX2[*] HEX3[*] HEX4[*] HEX5[*] HEX6[*] HEX7[*] VGA_SYNC SRAM_CE_N SRAM_UB_N SRAM_LB_N UART_TXD}]
