fit:: test-tools build
	for rules in classic pyro momentum; do $(SANDGATE) fit --rules $$rules || exit; done

bitstreams:: build-tools build
	for rules in classic starter life wireworld pyro; do \
	    $(SANDGATE) build --board ulx3s-12f --rules $$rules --out out/bitstreams/$$rules || exit; done
	$(SANDGATE) build --board ulx3s-25f --rules momentum --out out/bitstreams/momentum

animations:: tools build
	$(SANDGATE) sim dam-break --frames 360 --every 3 --gif designs/sand/images/water.gif
	$(SANDGATE) sim downfall --frames 420 --every 4 --gif designs/sand/images/momentum.gif
	$(SANDGATE) sim default --frames 720 --every 6 --gif designs/sand/images/classic.gif
	$(SANDGATE) sim demolition --frames 330 --every 3 --gif designs/sand/images/pyro.gif

.PHONY: faults soak quartus

faults: tools
	$(SUITE) --ignored every_disabled_rule

soak: test-tools
	$(SUITE) --ignored soak:: --nocapture --test-threads 1

# It remakes the committed project.
quartus: build
	$(SANDGATE) gen --out designs/sand/quartus/de2 --force
