<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<!-- Two 16-core Xeon E5-2683 v4 and one port of 25 Gb/s Ethernet with RDMA (RoCE). It takes one rank per node
     unless -ppn asks for more.

     Source: the AlaSKA cluster in github.com/stackhpc/hpc-tests, for the processor and the line rate.
     Calibrated on its OSU runs (Open MPI 4.0.3 with UCX): the node's costs are those of cpu-infiniband, and the
     network's come from the point-to-point rows over RoCE. For Open MPI 4.1 or 5, set
     collsim/smpi/coll-selector to ompi. -->
<platform version="4.1">
  <!-- SimGrid's default model was fitted to TCP over Gigabit Ethernet, so its corrections are turned off. -->
  <config>
    <prop id="network/model" value="CM02"/>
    <prop id="network/crosstraffic" value="no"/>
    <prop id="network/TCP-gamma" value="0"/>
    <prop id="network/weight-S" value="0"/>
    <prop id="smpi/bw-factor" value="0:1"/>
    <prop id="smpi/lat-factor" value="0:1"/>
    <prop id="smpi/async-small-thresh" value="65536"/>
    <prop id="smpi/os" value="0:3e-7:0"/>
    <prop id="smpi/ois" value="0:3e-7:0"/>
    <prop id="smpi/or" value="0:3e-7:0"/>
    <prop id="smpi/coll-selector" value="ompi"/>
  </config>
  <zone id="world" routing="Full">
    <prop id="collsim/format" value="1"/>
    <prop id="collsim/assumption-1" value="The fabric is a fat tree of 48-port switches, oversubscribed 2:1."/>
    <prop id="collsim/assumption-2" value="The socket link is an estimate."/>
    <prop id="collsim/assumption-3" value="The costs were fitted on 2 nodes with 32 ranks each under Open MPI 4.0, whose decision is the selector; the latency of further switches is an estimate."/>
    <prop id="collsim/fitted-1" value="osu_alaska_ib100_ompi4_n2_p32.csv on 2x32: latency (f712db2c), bw_per_msg (5192e86b), allreduce (b9764978), allgather (4ae83caa), alltoall (b1eae82e)"/>
    <prop id="collsim/network/nic/bandwidth-factor" value="0.97654"/>
    <prop id="collsim/network/uplink/bandwidth-factor" value="0.97654"/>
    <prop id="collsim/network/nic/latency-factor" value="0.50886"/>
    <prop id="collsim/network/uplink/latency-factor" value="0.50886"/>
    <prop id="collsim/network/nic/fill-time" value="2.3213e-06"/>
    <prop id="collsim/network/nic/fill-size" value="3264"/>
    <prop id="collsim/smpi/os" value="0:1.4701e-07:0"/>
    <prop id="collsim/smpi/ois" value="0:1.4701e-07:0"/>
    <prop id="collsim/smpi/or" value="0:1.4701e-07:0"/>
    <prop id="collsim/network/node-memory-bandwidth" value="4.2599e+10"/>
    <prop id="collsim/network/shared-memory-latency" value="7.9482e-07"/>
    <prop id="collsim/network/memory/cached-size" value="2435"/>
    <prop id="collsim/smpi/piece-overhead" value="4.9184e-08"/>
    <prop id="collsim/smpi/coll-selector" value="ompi-4.0"/>
    <prop id="collsim/network/nic/half-size" value="128"/>
    <prop id="collsim/fitted-2" value="osu_alaska_roce25_ompi4_n2_p32.csv on 2x32: latency (912a67c4), bw_per_msg (f562ec54)"/>
    <zone id="cpu-ethernet" routing="Floyd">
      <prop id="collsim/role" value="node-type"/>
      <host id="cpu0" speed="33.6Gf" core="16"><prop id="collsim/kind" value="cpu"/></host>
      <host id="cpu1" speed="33.6Gf" core="16"><prop id="collsim/kind" value="cpu"/></host>
      <host id="nic0" speed="1f"><prop id="collsim/kind" value="nic"/></host>
      <!-- A copy reads and writes, so it gets half of the memory bandwidth. -->
      <link id="cpu0-memory" bandwidth="38.4GBps" latency="200ns"/>
      <link id="cpu1-memory" bandwidth="38.4GBps" latency="200ns"/>
      <!-- QPI between the sockets. -->
      <link id="cpu0-cpu1" bandwidth="38.4GBps" latency="100ns" sharing_policy="SPLITDUPLEX"/>
      <!-- PCIe 3.0. -->
      <link id="nic0-cpu0" bandwidth="7.88GBps" latency="250ns" sharing_policy="SPLITDUPLEX"/>
      <route src="cpu0" dst="cpu0" symmetrical="NO"><link_ctn id="cpu0-memory"/></route>
      <route src="cpu1" dst="cpu1" symmetrical="NO"><link_ctn id="cpu1-memory"/></route>
      <route src="cpu0" dst="cpu1"><link_ctn id="cpu0-cpu1" direction="UP"/></route>
      <route src="nic0" dst="cpu0"><link_ctn id="nic0-cpu0" direction="UP"/></route>
    </zone>
    <!-- The hosts of this cluster are NIC ports. While collsim/nodes is auto, its shape follows from the properties. -->
    <cluster id="fabric" prefix="port-" suffix="" radical="0-0" speed="1f" bw="25Gbps" lat="500ns" sharing_policy="SPLITDUPLEX">
      <prop id="collsim/node-type" value="cpu-ethernet"/>
      <prop id="collsim/nodes" value="auto"/>
      <prop id="collsim/fabric" value="fat-tree"/>
      <prop id="collsim/radix" value="48"/>
      <prop id="collsim/oversubscription" value="2"/>
    </cluster>
  </zone>
</platform>
