<platform version="3">
<AS id="z" routing="Dijkstra">
<host id="a" power="1Gf,2Gf" core="2"><prop id="smpi/os" value="0:1us:0"/></host>
<host id="b" power="1e9"/>
<link id="l" bandwidth="1GBps" latency="1us" sharing_policy="FULLDUPLEX"/>
<trace id="t" periodicity="1">0 1</trace>
<route src="a" dst="b" symmetrical="YES"><link_ctn id="l" direction="UP"/></route>
</AS>
</platform>
