fit:: test-tools build
	$(SANDGATE) fit --design bodies

bitstreams:: build-tools build
	$(SANDGATE) build --board ulx3s-45f --design bodies --out out/bitstreams/bodies

animations:: tools build
	$(SANDGATE) sim wrecking-ball --frames 240 --every 2 --gif designs/bodies/images/bodies.gif
