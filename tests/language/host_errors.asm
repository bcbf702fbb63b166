.gm float x[8] padding=-1  #~ range
.gm float y[8]
.ub float t[8]
.copy y = y  #~ syntax
.host
.copy y[0:4] = y[4:7]  #~ constraint
.copy y = t  #~ constraint
.copy y = 1  #~ constraint
.read y stream=-1  #~ range
.read y event=1  #~ unknown-name
.free y[0:4]  #~ syntax
.record event=1  #~ syntax
.wait stream=1  #~ syntax
.sync stream=1 event=1  #~ syntax
.sync 1  #~ syntax
.for i in 0..2
  .set y = 0 stream=-i  #~ range
.end
