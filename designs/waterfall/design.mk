fit:: test-tools build
	$(SANDGATE) fit --design waterfall

bitstreams:: build-tools build
	$(SANDGATE) build --board ulx3s --design waterfall --out out/bitstreams/waterfall

animations:: tools build
	$(SANDGATE) sim waterfall --frames 420 --every 6 --gif designs/waterfall/images/waterfall.gif
