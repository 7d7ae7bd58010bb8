# Evaluates a project's .qsf and .sdc as Tcl, with Quartus's commands replaced by ones that list what they are given.
proc set_global_assignment {flag name value} { puts "global $name $value" }
proc set_location_assignment {pin flag signal} { puts "pin $signal $pin" }
proc set_instance_assignment {flag name value to signal} { puts "setting $signal $name $value" }
proc get_ports {patterns} {
    foreach pattern $patterns { puts "constrained $pattern" }
    return $patterns
}
proc get_clocks {pattern} { return $pattern }
foreach command {create_clock derive_pll_clocks get_pins} { proc $command {args} {} }
proc create_generated_clock {flag name from pin port} { puts "clock $name on $port" }
proc set_multicycle_path {args} { puts "multicycle $args" }
proc derive_clock_uncertainty {} { puts "derives uncertainty" }
proc each_port {ports text} { foreach port $ports { puts "$port $text" } }
proc set_input_delay {flag clock bound ns ports} { each_port $ports "input $bound $ns" }
proc set_output_delay {flag clock bound ns ports} { each_port $ports "output $bound $ns" }
proc set_false_path {way ports} { each_port $ports "false $way" }
# Quartus lets a bus index stand unquoted. Any other unknown command is an error.
proc unknown {name args} {
    if {![string is digit -strict $name] || [llength $args]} { error "unknown command $name" }
    return "\[$name\]"
}
source sandgate.qsf
source sandgate.sdc
