// For Yosys's techmap. A run reaches a cover if it breaks the assertion that the cover never holds.
module \$cover (input wire A, EN);
    \$assert _TECHMAP_REPLACE_ (.A(!A), .EN(EN));
endmodule
